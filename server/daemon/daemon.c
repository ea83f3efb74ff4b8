#include "daemon/daemon.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/version.h"
#include "daemon/doors.h"

enum {
    TICK_MS = 1000,
    /* What is not checkpointed by then is in the journal, and is replayed at the next start. */
    STOP_TIMEOUT_MS = 20 * 1000,
    /* How long peers have to read their last ack. */
    PARTING_MS = 250,
    SWEEP_MS = 20,
};

struct daemon {
    uv_loop_t loop;
    struct service_context context;
    struct doors doors;
    struct service *service; /* NULL while recovering. */

    uv_prepare_t before_waiting;
    uv_idle_t busy; /* While it is active, the loop does not wait. */
    uv_timer_t ticker;
    uv_timer_t sweeper;
    uv_signal_t signals[2];

    uv_work_t recovery;
    bool is_recovering;
    struct service *recovered;
    struct fog_error recovery_error;

    bool is_stopping;
    int64_t stopping_since_ms;
    struct fog_error failure;
};

static int64_t steady_ms(void)
{
    return service_read_clock().steady_us / 1000;
}

static enum fog_status serve(struct daemon *daemon, struct service *service,
                             struct fog_error *error)
{
    const enum fog_status status = service_start(service, &daemon->loop, error);
    if (status != FOG_OK) {
        service_destroy(service);
        return status;
    }
    daemon->service = service;
    daemon->doors.gate.hub = &service->hub;
    return FOG_OK;
}

static void drop_service(struct daemon *daemon)
{
    daemon->doors.gate.hub = NULL;
    service_destroy(daemon->service);
    daemon->service = NULL;
}

static void recover(uv_work_t *work)
{
    struct daemon *daemon = CONTAINER_OF(work, struct daemon, recovery);
    daemon->recovered = service_recover(&daemon->context, &daemon->recovery_error);
}

static void finish_recovery(uv_work_t *work, int code)
{
    (void)code;
    struct daemon *daemon = CONTAINER_OF(work, struct daemon, recovery);
    daemon->is_recovering = false;
    if (daemon->is_stopping) {
        service_destroy(daemon->recovered);
    } else if (daemon->recovered != NULL &&
               serve(daemon, daemon->recovered, &daemon->recovery_error) == FOG_OK) {
        log_info(&daemon->context.log, "recovered, and serving again");
    } else {
        log_error(&daemon->context.log, "cannot recover yet: %s", daemon->recovery_error.message);
    }
}

static void close_handles(struct daemon *daemon)
{
    doors_close(&daemon->doors);
    uv_close((uv_handle_t *)&daemon->before_waiting, NULL);
    uv_close((uv_handle_t *)&daemon->busy, NULL);
    uv_close((uv_handle_t *)&daemon->ticker, NULL);
    uv_close((uv_handle_t *)&daemon->sweeper, NULL);
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++) {
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    }
}

static bool has_wound_down(const struct daemon *daemon)
{
    const struct service *service = daemon->service;
    const int64_t waited_ms = steady_ms() - daemon->stopping_since_ms;
    return service == NULL || waited_ms > STOP_TIMEOUT_MS ||
           (engine_is_at_rest(service->engine) &&
            (service->hub.session_count == 0 || waited_ms > PARTING_MS));
}

static void keep_busy(uv_idle_t *idle)
{
    (void)idle;
}

static void sweep(uv_timer_t *timer)
{
    const struct service *service = CONTAINER_OF(timer, struct daemon, sweeper)->service;
    if (service != NULL) {
        service->engine->now = service_read_clock();
        engine_tick(service->engine);
    }
}

/* Sources that wait for room in the cache cause no commits, so only time can make that room. */
static void plan_sweep(struct daemon *daemon)
{
    if (daemon->service != NULL && !list_is_empty(&daemon->service->engine->room_waiters) &&
        !uv_is_active((uv_handle_t *)&daemon->sweeper)) {
        uv_timer_start(&daemon->sweeper, sweep, SWEEP_MS, 0);
    }
}

/* Every event only takes note. The work is done here, once a turn of the loop. */
static void take_turn(uv_prepare_t *prepare)
{
    struct daemon *daemon = CONTAINER_OF(prepare, struct daemon, before_waiting);
    struct service *service = daemon->service;
    if (service != NULL && service_turn(service)) {
        uv_idle_start(&daemon->busy, keep_busy);
    } else {
        uv_idle_stop(&daemon->busy);
    }
    if (service != NULL && service->engine->failure.status != FOG_OK) {
        log_error(&daemon->context.log, "%s; dropping every peer and recovering from disk",
                  service->engine->failure.message);
        if (daemon->is_stopping) {
            daemon->failure = service->engine->failure;
        }
        drop_service(daemon);
    }
    plan_sweep(daemon);
    if (daemon->is_stopping && has_wound_down(daemon)) {
        drop_service(daemon);
        close_handles(daemon);
    }
}

static void tick(uv_timer_t *timer)
{
    struct daemon *daemon = CONTAINER_OF(timer, struct daemon, ticker);
    log_report_suppressed(&daemon->context.log);
    doors_tick(&daemon->doors);
    if (daemon->service != NULL) {
        service_tick(daemon->service);
    } else if (!daemon->is_recovering && !daemon->is_stopping) {
        daemon->is_recovering = true;
        uv_queue_work(&daemon->loop, &daemon->recovery, recover, finish_recovery);
    }
}

static void begin_stopping(uv_signal_t *signal, int number)
{
    struct daemon *daemon = signal->data;
    if (daemon->is_stopping) {
        return;
    }
    log_info(&daemon->context.log, "stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    daemon->is_stopping = true;
    daemon->stopping_since_ms = steady_ms();
    uv_timer_start(&daemon->ticker, tick, PARTING_MS / 2, PARTING_MS / 2);
    daemon->doors.gate.hub = NULL;
    if (daemon->service != NULL) {
        hub_dismiss_all(&daemon->service->hub, "the daemon is stopping");
        daemon->service->engine->is_stopping = true;
    }
}

static void open_handles(struct daemon *daemon)
{
    static const int stop_signals[] = {SIGTERM, SIGINT};
    uv_prepare_init(&daemon->loop, &daemon->before_waiting);
    uv_prepare_start(&daemon->before_waiting, take_turn);
    uv_idle_init(&daemon->loop, &daemon->busy);
    uv_timer_init(&daemon->loop, &daemon->sweeper);
    uv_timer_init(&daemon->loop, &daemon->ticker);
    uv_timer_start(&daemon->ticker, tick, 0, TICK_MS);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], begin_stopping, stop_signals[i]);
    }
}

static enum fog_status start(struct daemon *daemon, struct fog_error *error)
{
    struct service_context *context = &daemon->context;
    struct service *service;
    context->host.started_ms = steady_ms();
    if (kernel_choose(getenv("FOG_KERNEL"), &context->kernel, error) != FOG_OK ||
        folder_open(&context->folder, context->config.server.data, error) != FOG_OK ||
        doors_open(&daemon->doors, &daemon->loop, context, error) != FOG_OK ||
        (service = service_recover(context, error)) == NULL ||
        serve(daemon, service, error) != FOG_OK) {
        return error->status;
    }
    const struct engine *engine = service->engine;
    log_info(&context->log,
             "fogd %s is ready on %s, HTTP %s; realm %s, data in %s, %s kernel; replayed %zu "
             "characters in %" PRId64 " ms",
             FOG_VERSION, context->host.listen, context->host.http, engine->realm,
             context->folder.path, kernel_name(context->kernel), engine->unsaved_count,
             steady_ms() - context->host.started_ms);
    return FOG_OK;
}

static enum fog_status run_loop(struct daemon *daemon, struct fog_error *error)
{
    const int code = uv_loop_init(&daemon->loop);
    if (code != 0) {
        return error_fail(error, FOG_IO, "cannot make the event loop: %s", uv_strerror(code));
    }
    open_handles(daemon);
    if (start(daemon, error) != FOG_OK) {
        daemon->failure = *error;
        close_handles(daemon);
    }
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon->loop);
    *error = daemon->failure;
    if (error->status == FOG_OK) {
        log_info(&daemon->context.log, "stopped");
    }
    return error->status;
}

enum fog_status daemon_run(const struct options *options, struct fog_error *error)
{
    struct daemon *daemon = calloc(1, sizeof *daemon);
    if (daemon == NULL) {
        return error_no_memory(error);
    }
    daemon->context.log.level = LOG_LEVEL_INFO;
    enum fog_status status = options_load_config(options, &daemon->context.config, error);
    if (status == FOG_OK) {
        status = run_loop(daemon, error);
        config_free(&daemon->context.config);
    }
    free(daemon);
    return status;
}
