#include "fogload/run.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"

enum {
    BATCH_SAMPLES = 1024,
    IN_FLIGHT_SAMPLES = 128 * BATCH_SAMPLES,
    PROGRESS_EVERY_MS = 200,
    CLOSE_TIMEOUT_MS = 5000,
};

/* How long the end of a run waits for one more acknowledgement. */
static const double patience_seconds = 15;

/* Times are seconds from the start. */
struct run {
    const struct settings *settings;
    const struct target *target;
    const struct fog_client_info *info;
    struct crowd *crowd;
    struct tally *tally;
    struct timespec start;
    double samples_per_second; /* 0 if unpaced. */
    double end_at;
    double acknowledged_at;
    double shown_at;
    bool shows_progress;
    int signal_fd;
    int signals;
    uint64_t acknowledged;
    uint64_t failed;
    double due_at[IN_FLIGHT_SAMPLES]; /* A ring, by the count of samples sent before. */
};

static double elapsed(const struct run *run)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - run->start.tv_sec) +
           (double)(now.tv_nsec - run->start.tv_nsec) / 1e9;
}

/* Paced samples fall due evenly, whether or not the daemon keeps up. */
static uint64_t count_due(const struct run *run, double now)
{
    if (run->samples_per_second == 0) {
        return now < run->end_at ? run->tally->sent + BATCH_SAMPLES : run->tally->sent;
    }
    return (uint64_t)ceil(fmin(now, run->end_at) * run->samples_per_second);
}

static enum fog_status send_due(struct run *run, double now, struct fog_error *error)
{
    struct tally *tally = run->tally;
    for (;;) {
        const uint64_t due = count_due(run, now);
        const size_t count =
            due > tally->sent ? MIN_OF(due - tally->sent, (uint64_t)BATCH_SAMPLES) : 0;
        if (count == 0 || tally->sent + count > run->acknowledged + IN_FLIGHT_SAMPLES) {
            return FOG_OK;
        }
        struct fog_sample samples[BATCH_SAMPLES];
        crowd_next(run->crowd, samples, count);
        const enum fog_status status =
            fog_report(run->target->client, run->settings->scene, 0, samples, count, error);
        if (status != FOG_OK) {
            return status;
        }
        for (size_t i = 0; i < count; i++, tally->sent++) {
            run->due_at[tally->sent % IN_FLIGHT_SAMPLES] =
                run->samples_per_second == 0 ? now : (double)tally->sent / run->samples_per_second;
        }
    }
}

static void take_events(struct run *run)
{
    struct fog_error *first = &run->tally->first_error;
    for (const struct fog_event *event; (event = fog_next_event(run->target->client)) != NULL;) {
        if (first->status == FOG_OK &&
            (event->type == FOG_EVENT_REFUSED || event->type == FOG_EVENT_EXPIRED)) {
            error_set(first, event->status, "%s", event->message);
        }
    }
}

static void count_acknowledged(struct run *run, double now)
{
    struct tally *tally = run->tally;
    const struct fog_client_info *info = run->info;
    const uint64_t count = info->acknowledged - run->acknowledged;
    const uint64_t failed = info->refused + info->lost - run->failed;
    if (now >= run->settings->warm_up_seconds) {
        tally->seconds = now - run->settings->warm_up_seconds;
        tally->positions += count - MIN_OF(failed, count);
        for (uint64_t i = run->acknowledged; i < info->acknowledged; i++) {
            const double wait = fmax(0, now - run->due_at[i % IN_FLIGHT_SAMPLES]);
            latency_add(&tally->acknowledgement, (uint64_t)(wait * 1e9));
        }
    }
    run->acknowledged_at = count > 0 ? now : run->acknowledged_at;
    run->acknowledged += count;
    run->failed += failed;
    tally->refused = info->refused;
    tally->outside = info->outside;
    tally->reconnects = info->connections - 1;
}

static int wait_ms(const struct run *run, double now)
{
    double until = now < run->end_at ? run->end_at : INFINITY;
    if (run->samples_per_second > 0) {
        /* If the next sample is long overdue, only an acknowledgement can make room for it. */
        const double next = (double)run->tally->sent / run->samples_per_second;
        const bool has_room =
            run->tally->sent + BATCH_SAMPLES <= run->acknowledged + IN_FLIGHT_SAMPLES;
        until = has_room && now < run->end_at ? fmin(until, next) : until;
    }
    return (int)ceil(fmin(fmax(1000 * (until - now), 0), PROGRESS_EVERY_MS));
}

static enum fog_status exchange(struct run *run, double now, struct fog_error *error)
{
    struct pollfd waiters[2] = {[1] = {.fd = run->signal_fd, .events = POLLIN}};
    int timeout_ms;
    waiters[0].fd = fog_socket_descriptor(run->target->socket, &waiters[0].events, &timeout_ms);
    struct signalfd_siginfo caught;
    if (poll(waiters, COUNT_OF(waiters), MIN_OF(timeout_ms, wait_ms(run, now))) > 0 &&
        waiters[1].revents != 0 && read(run->signal_fd, &caught, sizeof caught) > 0) {
        run->signals++;
        run->tally->was_interrupted = true;
        run->end_at = fmin(run->end_at, elapsed(run));
    }
    return fog_socket_poll(run->target->socket, 0, error);
}

static bool is_over(const struct run *run, double now)
{
    return now >= run->end_at && (run->acknowledged == run->tally->sent || run->signals > 1 ||
                                  now - fmax(run->acknowledged_at, run->end_at) > patience_seconds);
}

static enum fog_status drive(struct run *run, struct fog_error *error)
{
    enum fog_status status = FOG_OK;
    bool is_sending = true;
    for (double now = elapsed(run); status == FOG_OK;) {
        status = is_sending ? send_due(run, now, error) : FOG_OK;
        is_sending = now < run->end_at;
        if (status != FOG_OK || is_over(run, now)) {
            break;
        }
        status = exchange(run, now, error);
        now = elapsed(run);
        take_events(run);
        count_acknowledged(run, now);
        if (run->shows_progress && now - run->shown_at >= PROGRESS_EVERY_MS / 1000.0) {
            tally_show_progress(run->tally, run->settings, now, run->info->state == FOG_READY);
            run->shown_at = now;
        }
    }
    return status;
}

static void finish(struct run *run, const struct fog_error *failure)
{
    struct tally *tally = run->tally;
    const uint64_t due = count_due(run, elapsed(run));
    tally->characters = run->crowd->characters;
    tally->unsent = run->samples_per_second > 0 && due > tally->sent ? due - tally->sent : 0;
    tally->unacknowledged = tally->sent - run->acknowledged + run->info->lost;
    if (run->shows_progress) {
        tally_clear_progress();
    }
    if (failure != NULL) {
        tally->first_error = *failure;
    } else if (run->acknowledged < tally->sent) {
        error_set(&tally->first_error, FOG_UNAVAILABLE, "some samples were not acknowledged: %s",
                  run->info->state == FOG_READY ? "the wait for them was given up"
                                                : run->info->failure.message);
    } else if (fog_close_stream(run->target->client, NULL) == FOG_OK) {
        /* A stream that stays open expires by itself. */
        fog_socket_flush(run->target->socket, CLOSE_TIMEOUT_MS, NULL);
    }
}

enum fog_status run_load(const struct settings *settings, const struct target *target,
                         struct crowd *crowd, struct tally *tally, struct fog_error *error)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    struct run *run = calloc(1, sizeof *run);
    if (run == NULL) {
        return error_no_memory(error);
    }
    run->signal_fd = signalfd(-1, &stops, SFD_CLOEXEC);
    if (run->signal_fd < 0) {
        error_set(error, FOG_IO, "cannot watch for signals: %s", strerror(errno));
        free(run);
        return FOG_IO;
    }
    run->settings = settings;
    run->target = target;
    run->info = fog_client_get_info(target->client);
    run->crowd = crowd;
    run->tally = tally;
    run->samples_per_second = settings->rate_hz * (double)crowd->characters;
    run->end_at = settings->warm_up_seconds + settings->seconds;
    run->shows_progress = isatty(STDERR_FILENO);
    clock_gettime(CLOCK_MONOTONIC, &run->start);

    struct fog_error failure;
    finish(run, drive(run, &failure) == FOG_OK ? NULL : &failure);
    close(run->signal_fd);
    free(run);
    return FOG_OK;
}
