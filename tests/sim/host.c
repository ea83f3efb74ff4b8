/*
 * The daemon, wired as daemon/service.c does it. A worker's job is done in one round and heard of
 * in a later one. The database is in memory, and keeps just its commits through a crash.
 */
#include <inttypes.h>

#include "admin/settings.h"
#include "protocol/publication.h"
#include "sim/sim.h"
#include "store/catalogue.h"
#include "store/instances.h"
#include "store/ledger.h"
#include "store/recovery.h"
#include "store/schema.h"
#include "store/store.h"

enum {
    ON_WRITER,
    ON_LOADER,
    ON_READER,
    ON_SIGNER,
    WORKERS,
};

enum {
    MOST_MOMENTS = 1000,
    TICK_MS = 250,
};

static void submit(struct sim *sim, int worker, struct job *job, void (*run)(struct job *, void *))
{
    job->run = run;
    list_append(&sim->host.workers[worker].waiting, &job->link);
}

static void write_commit(struct job *job, void *context)
{
    struct sim *sim = context;
    struct commit *commit = CONTAINER_OF(job, struct commit, job);
    if (commit->error.status == FOG_OK) {
        store_commit(&sim->host.database, commit);
        check_read_disk(sim);
        sim_trace(sim, "commit %" PRIu64 " is written: #%" PRIu64 " and #%" PRIu64 ", %zu saved",
                  commit->number, sim->disk.numbers[0], sim->disk.numbers[1],
                  commit->characters.count);
        if (commit->error.status != FOG_OK) {
            sim_fail(sim, PROMISE_COMMITTED, "%s", commit->error.message);
        }
    }
}

static void read_character(struct job *job, void *sim)
{
    store_load(&((struct sim *)sim)->host.database, CONTAINER_OF(job, struct load, job));
}

static void read_roll(struct job *job, void *sim)
{
    store_read_roll(&((struct sim *)sim)->host.database, CONTAINER_OF(job, struct roll, job));
}

static void read_awards(struct job *job, void *sim)
{
    ledger_read_page(&((struct sim *)sim)->host.database,
                     CONTAINER_OF(job, struct award_page, job));
}

static void sign(struct job *job, void *sim)
{
    (void)sim;
    publication_sign(CONTAINER_OF(job, struct publication, job));
}

static void on_commit(void *sim, struct commit *commit)
{
    submit(sim, ON_WRITER, &commit->job, write_commit);
}

static void on_load(void *sim, struct load *load)
{
    submit(sim, ON_LOADER, &load->job, read_character);
}

static void on_roll(void *sim, struct roll *roll)
{
    submit(sim, ON_READER, &roll->job, read_roll);
}

static void on_awards(void *sim, struct award_page *page)
{
    submit(sim, ON_READER, &page->job, read_awards);
}

static void on_signing(void *sim, struct publication *publication)
{
    check_signing(sim, &publication->snapshot);
    submit(sim, ON_SIGNER, &publication->job, sign);
}

/* Each says whether there was a job. */
static bool do_job(struct sim *sim, struct fake_worker *worker)
{
    struct link *link = list_take(&worker->waiting);
    if (link != NULL) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        job->run(job, sim);
        list_append(&worker->done, link);
    }
    return link != NULL;
}

static bool hear_of_job(struct fake_worker *worker)
{
    struct link *link = list_take(&worker->done);
    if (link != NULL) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        job->finish(job);
    }
    return link != NULL;
}

static void finish_jobs(struct sim *sim)
{
    for (int i = 0; i < WORKERS; i++) {
        while (do_job(sim, &sim->host.workers[i]) || hear_of_job(&sim->host.workers[i])) {
        }
    }
}

static void run_loop(struct sim *sim)
{
    struct host *host = &sim->host;
    if (sim_ms(sim) >= host->next_tick_ms) {
        host->next_tick_ms = sim_ms(sim) + TICK_MS;
        hub_tick(&host->hub);
    }
    hub_run(&host->hub);
    if (host->engine->failure.status != FOG_OK) {
        sim_fail(sim, PROMISE_BOUNDED, "the engine failed: %s", host->engine->failure.message);
    }
}

void host_turn(struct sim *sim)
{
    sim->host.engine->now = sim->now;
    for (int i = 0; i < WORKERS; i++) {
        while (sim_acts(sim, sim->temper.worker_paces[i]) && hear_of_job(&sim->host.workers[i])) {
        }
    }
    run_loop(sim);
    for (int i = 0; i < WORKERS; i++) {
        while (sim_acts(sim, sim->temper.worker_paces[i]) && do_job(sim, &sim->host.workers[i])) {
        }
    }
}

void host_hurry(struct sim *sim)
{
    sim_pass_time(sim, 10);
    sim->host.engine->now = sim->now;
    finish_jobs(sim);
    run_loop(sim);
}

void host_open(struct sim *sim)
{
    struct host *host = &sim->host;
    struct fog_error error;
    for (int i = 0; i < WORKERS; i++) {
        list_init(&host->workers[i].waiting);
        list_init(&host->workers[i].done);
    }
    host->trust.keyring.token_key_count = 1;
    host->trust.keyring.token_keys[0] = (struct token_key){
        .id = "sim", .algorithm = TOKEN_HS256, .secret_size = TOKEN_SECRET_MIN_BYTES};
    MUST(keyring_add_snapshot_key(&host->trust.keyring, &error) == FOG_OK);
    MUST(schema_open(&host->database, ":memory:", sim->now.wall_ms, &error) == FOG_OK);
    setup_config(sim, &host->config);
    host_start(sim);
}

void host_close(struct sim *sim)
{
    struct host *host = &sim->host;
    if (host->engine != NULL) {
        host_crash(sim);
    }
    sim->outcome->saw[SAW_COMMITS] += host->engine_counts.commits;
    sim->outcome->saw[SAW_EVICTIONS] += host->engine_counts.evictions;
    database_close(&host->database);
    config_free(&host->config);
    free(host->trust.token_keys.items);
}

void host_start(struct sim *sim)
{
    struct host *host = &sim->host;
    struct engine *engine = host->engine = engine_create();
    MUST(engine != NULL);
    engine->ports = (struct engine_ports){sim, on_commit, on_load, on_roll};
    engine->counts = &host->engine_counts;
    engine->now = sim->now;
    /* Drawn the same way on every CPU, so that a seed is the same run everywhere. */
    const struct kernel *other = kernel_available(sim_below(sim, 3));
    engine->world.kernel = other ? other : kernel_available(0);
    hub_init(&host->hub);
    host->hub.engine = engine;
    host->hub.trust = &host->trust;
    host->hub.ports = (struct hub_ports){sim, on_signing, on_awards, NULL};
    host->hub.counts = &host->hub_counts;

    sim_trace(sim, "the daemon starts");
    sim->signed_before_start_ms = sim->latest_signed_ms;
    struct fog_error error;
    if (catalogue_write(&host->database, host->config.scenes.items, host->config.scenes.count, true,
                        NULL, &error) != FOG_OK ||
        recovery_run(&host->database, engine, &error) != FOG_OK ||
        settings_apply(&host->config, engine, &host->trust, &error) != FOG_OK ||
        instances_resume(&host->database, engine, &error) != FOG_OK) {
        sim_fail(sim, PROMISE_COMMITTED, "recovery failed: %s", error.message);
    }
    check_read_disk(sim);
}

void host_reload(struct sim *sim)
{
    struct host *host = &sim->host;
    struct fog_error error;
    sim_trace(sim, "the daemon reloads");
    sim->outcome->saw[SAW_RELOADS]++;
    if (host->trust.keyring.snapshot_key_count < 3 && sim_chance(sim, 200)) {
        MUST(keyring_add_snapshot_key(&host->trust.keyring, &error) == FOG_OK);
    }
    struct config old = host->config;
    setup_config(sim, &host->config);
    settings_refresh(&(struct admin){.hub = &host->hub,
                                     .engine = host->engine,
                                     .host = &(struct admin_host){.config = &host->config},
                                     .trust = &host->trust});
    config_free(&old);
}

/* The engine is told that it failed, whether or not it has been written. */
static void lose_commit(struct sim *sim)
{
    struct commit *commit = sim->host.engine->writing;
    if (commit != NULL) {
        sim->outcome->saw[SAW_UNHEARD_COMMITS] +=
            !list_is_empty(&sim->host.workers[ON_WRITER].done);
        commit->error = (struct fog_error){FOG_IO, "the commit was lost"};
    }
}

void host_crash(struct sim *sim)
{
    struct host *host = &sim->host;
    sim_trace(sim, "the daemon is gone");
    sim->outcome->saw[SAW_CRASHES] += !sim->is_calm && !host->engine->is_stopping;
    lose_commit(sim);
    hub_drop_all(&host->hub);
    finish_jobs(sim);
    if (host->hub.publishing_bytes != 0) {
        sim_fail(sim, PROMISE_BOUNDED, "%zu bytes of snapshots outlive their peers",
                 host->hub.publishing_bytes);
    }
    hub_free(&host->hub);
    engine_destroy(host->engine);
    host->engine = NULL;
}

/* Peers outlast the failure by a turn, in which they must be told nothing false. */
void host_fail_commit(struct sim *sim)
{
    sim_trace(sim, "any commit under way fails");
    lose_commit(sim);
    finish_jobs(sim);
    hub_run(&sim->host.hub);
    network_turn(sim);
    host_crash(sim);
}

void host_stop(struct sim *sim)
{
    struct host *host = &sim->host;
    sim_trace(sim, "the daemon stops");
    hub_dismiss_all(&host->hub, "the daemon is stopping");
    host->engine->is_stopping = true;
    for (int moments = 0; !engine_is_at_rest(host->engine) && !sim_has_failed(sim); moments++) {
        host_hurry(sim);
        network_turn(sim);
        if (moments == MOST_MOMENTS) {
            sim_fail(sim, PROMISE_BOUNDED, "the daemon cannot stop");
        }
    }
    if (database_read_integer(&host->database, "SELECT count(*) FROM journal") != 0) {
        sim_fail(sim, PROMISE_BOUNDED, "a clean stop leaves rows in the journal");
    }
    host_crash(sim);
}
