#include "fogload/source.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

/* Paced samples fall due evenly, whether or not the daemon keeps up. */
static uint64_t count_due(const struct source *source, double elapsed)
{
    const double length = source->stage->length;
    if (source->samples_per_second == 0) {
        return elapsed < length ? source->sent + SOURCE_BATCH_SAMPLES : source->sent;
    }
    return (uint64_t)ceil(fmin(elapsed, length) * source->samples_per_second);
}

static double next_due_at(const struct source *source)
{
    return source->stage->started_at + (double)source->sent / source->samples_per_second;
}

static bool send_batch(struct source *source, size_t count, double now)
{
    struct stage *stage = source->stage;
    struct fog_sample samples[SOURCE_BATCH_SAMPLES];
    crowd_next(&source->crowd, samples, count);
    struct fog_error error;
    if (fog_report(source->line->client, stage->settings->scene, 0, samples, count, &error) !=
        FOG_OK) {
        tally_blame(stage->tally, error.status, error.message);
        return false;
    }
    for (size_t i = 0; i < count; i++, source->sent++) {
        source->due_at[source->sent % SOURCE_IN_FLIGHT_SAMPLES] =
            source->samples_per_second == 0 ? now : next_due_at(source);
    }
    stage->tally->sent += count;
    return true;
}

static void on_timer(uv_timer_t *timer);

static void send_due(struct source *source, double now)
{
    const double elapsed = stage_elapsed(source->stage, now);
    if (elapsed < 0 || source->has_stopped) {
        return;
    }
    source->has_stopped = elapsed >= source->stage->length;
    double wake_at = source->stage->started_at + source->stage->length;
    for (uint64_t due; (due = count_due(source, elapsed)) > source->sent;) {
        const size_t count = MIN_OF(due - source->sent, (uint64_t)SOURCE_BATCH_SAMPLES);
        if (source->sent + count > source->counted.acknowledged + SOURCE_IN_FLIGHT_SAMPLES) {
            /* Only an acknowledgement can make room. */
            network_wake_at(&source->timer, on_timer, wake_at);
            return;
        }
        if (!send_batch(source, count, now)) {
            source->has_stopped = true;
            return;
        }
    }
    wake_at = source->samples_per_second > 0 ? fmin(wake_at, next_due_at(source)) : wake_at;
    network_wake_at(&source->timer, on_timer, wake_at);
}

static void on_timer(uv_timer_t *timer)
{
    source_start(timer->data);
}

static void on_news(void *owner)
{
    struct source *source = owner;
    struct stage *stage = source->stage;
    uint64_t sightings = 0;
    for (const struct fog_event *event; (event = fog_next_event(source->line->client)) != NULL;) {
        sightings += event->type == FOG_EVENT_ENTERED || event->type == FOG_EVENT_LEFT;
        if (event->status != FOG_OK && event->type != FOG_EVENT_DISCONNECTED) {
            tally_blame(stage->tally, event->status, event->message);
        }
    }
    const double now = network_now();
    stage->tally->sightings += stage_is_measuring(stage, now) ? sightings : 0;
    uint64_t sample = source->counted.acknowledged;
    stage_count(stage, source->line, source->sent, &source->counted, now);
    for (; stage_is_measuring(stage, now) && sample < source->counted.acknowledged; sample++) {
        latency_add_seconds(&stage->tally->acknowledgement,
                            now - source->due_at[sample % SOURCE_IN_FLIGHT_SAMPLES]);
    }
    send_due(source, now);
}

/* On the line that reports, as a game server would. The client owns the view. */
static enum fog_status watch_sightings(struct source *source, struct fog_error *error)
{
    const struct fog_view_options everyone = {.size = sizeof everyone,
                                              .scene = source->stage->settings->scene};
    struct fog_view *view;
    return fog_watch(source->line->client, &everyone, &view, error);
}

enum fog_status source_open(struct source *source, struct stage *stage, struct fog_error *error)
{
    /* A stream of its own lets several runs share a daemon and a token. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char stream[NAME_SIZE];
    snprintf(stream, sizeof stream, "fogload-%" PRId64 ".%09ld-%d", (int64_t)now.tv_sec,
             now.tv_nsec, getpid());

    const struct target *target = &stage->target;
    if (crowd_init(&source->crowd, stage->settings, target, error) != FOG_OK ||
        !(source->line =
              line_open(&stage->network, &target->address, target->token, stream, error))) {
        return error->status;
    }
    source->stage = stage;
    source->samples_per_second = stage->settings->rate_hz * (double)source->crowd.characters;
    stage->tally->characters = source->crowd.characters;
    uv_timer_init(&stage->network.loop, &source->timer);
    source->timer.data = source->line->owner = source;
    source->line->on_news = on_news;
    if (!line_await_welcome(source->line)) {
        *error = source->line->info->failure;
        return error->status;
    }
    return stage->settings->wants_sightings ? watch_sightings(source, error) : FOG_OK;
}

void source_close(struct source *source)
{
    if (source->line != NULL) {
        line_close(source->line);
        uv_close((uv_handle_t *)&source->timer, NULL);
    }
    crowd_free(&source->crowd);
}

void source_start(struct source *source)
{
    if (source->line != NULL && !source->has_stopped) {
        send_due(source, network_now());
        line_flush(source->line);
    }
}

bool source_is_done(const struct source *source)
{
    return source->line == NULL || source->line->info->state == FOG_ENDED ||
           (source->has_stopped && source->counted.acknowledged == source->sent);
}

void source_finish(struct source *source)
{
    if (source->line == NULL) {
        return;
    }
    struct stage *stage = source->stage;
    const double elapsed = fmax(stage_elapsed(stage, network_now()), 0);
    const uint64_t due = source->samples_per_second > 0 ? count_due(source, elapsed) : 0;
    stage->tally->unsent = due - MIN_OF(due, source->sent);
    stage_count_waiting(stage, source->line, source->sent, &source->counted);
    source->has_stopped = true;
    line_close_stream(source->line);
}
