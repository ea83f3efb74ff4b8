#include "sim/sim.h"

#include <inttypes.h>
#include <stdarg.h>

enum {
    /* Longer than any timeout and backoff that a fault can leave running. */
    SETTLE_WITHIN_MS = 200 * 1000
};

void sim_fail(struct sim *sim, enum promise promise, const char *format, ...)
{
    if (sim_has_failed(sim)) {
        return;
    }
    char what[sizeof sim->outcome->failure - 32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    snprintf(sim->outcome->failure, sizeof sim->outcome->failure, "promise %d: %s", promise, what);
    sim_trace(sim, "FAILS: %s", what);
}

void sim_trace(struct sim *sim, const char *format, ...)
{
    if (sim->outcome->is_traced) {
        va_list arguments;
        va_start(arguments, format);
        fprintf(stderr, "%8" PRId64 " ms  ", sim_ms(sim));
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        va_end(arguments);
    }
}

void sim_pass_time(struct sim *sim, int64_t elapsed_ms)
{
    sim->now.wall_ms += elapsed_ms;
    sim->now.steady_us += elapsed_ms * 1000;
}

static uint32_t sometimes(struct sim *sim, uint32_t most)
{
    return sim_chance(sim, 300) ? 0 : 1 + sim_below(sim, most);
}

static void draw_temper(struct sim *sim)
{
    struct temper *temper = &sim->temper;
    temper->rounds = 50 + sim_pick(sim, 350);
    for (int kind = 0; kind < DEED_KINDS; kind++) {
        temper->deeds[kind] = sometimes(sim, kind == DEED_DOOR ? 40 : 12);
    }
    temper->deeds[DEED_SAMPLE] = 40 + sim_below(sim, 160);
    temper->deeds[DEED_RESET_EVERYONE] /= 4;
    temper->crypt = sometimes(sim, 1000);
    temper->hand_over = sometimes(sim, 100);
    temper->cut = sometimes(sim, 12);
    temper->dribble = sometimes(sim, 700);
    temper->repeat = sometimes(sim, 200);
    temper->crash = sometimes(sim, 25);
    temper->reload = sometimes(sim, 20);
    temper->new_peer = sometimes(sim, 15);
    temper->network_pace = 300 + sim_below(sim, 700);
    for (size_t i = 0; i < COUNT_OF(temper->worker_paces); i++) {
        temper->worker_paces[i] = 150 + sim_below(sim, 850);
    }
}

/* Nothing is under way that new rules could overtake. */
static bool is_idle(const struct sim *sim)
{
    bool is_idle = sim->host.engine->wipes.count == 0 && sim->host.engine->writing == NULL;
    for (int i = 0; i < SOURCES; i++) {
        is_idle &= peer_acknowledged(&sim->peers[i]) == sim->peers[i].issued;
    }
    return is_idle;
}

static void upset_daemon(struct sim *sim)
{
    if (sim->host.engine == NULL) {
        return;
    }
    if (sim_fault(sim, sim->temper.reload)) {
        if (is_idle(sim)) {
            sim->model.terms = setup_draw_terms(sim);
        }
        host_reload(sim);
    } else if (sim_fault(sim, sim->temper.crash)) {
        static void (*const ends[])(struct sim *) = {host_crash, host_crash, host_fail_commit,
                                                     host_stop};
        ends[sim_below(sim, COUNT_OF(ends))](sim);
    } else if (sim_fault(sim, 2)) {
        sim->now.wall_ms += (sim_pick(sim, 7200) - 3600) * INT64_C(1000);
        sim_trace(sim, "the wall clock jumps");
    }
}

static void upset_peers(struct sim *sim)
{
    if (!sim_fault(sim, sim->temper.new_peer)) {
        return;
    }
    const int index = sim_pick(sim, PEERS);
    const struct peer *peer = &sim->peers[index];
    if (peer->map != NULL && sim_chance(sim, 500)) {
        peer_subscribe(sim, index);
    } else if (peer_acknowledged(peer) == peer->issued) {
        peer_start(sim, index);
    }
}

static void play_round(struct sim *sim, int64_t elapsed_ms)
{
    sim_pass_time(sim, elapsed_ms);
    if (sim->host.engine == NULL && sim_acts(sim, 500)) {
        host_start(sim);
        if (sim_chance(sim, 300)) {
            check_world(sim, PROMISE_COMMITTED);
        }
    }
    for (int i = 0; i < PEERS; i++) {
        peer_turn(sim, i);
    }
    network_turn(sim);
    if (sim->host.engine != NULL) {
        host_turn(sim);
        check_bounds(sim);
    }
}

static void settle(struct sim *sim)
{
    sim_trace(sim, "the faults end");
    sim->is_calm = true;
    const int64_t since_ms = sim_ms(sim);
    sim->now.wall_ms = MAX_OF(sim->now.wall_ms, sim->latest_signed_ms);
    for (int round = 1; !sim_has_failed(sim); round++) {
        play_round(sim, round % 8 == 0 ? 400 : 10);
        if (round % 4 == 0 && is_idle(sim) && peers_agree(sim, false)) {
            return;
        }
        if (sim_ms(sim) - since_ms > SETTLE_WITHIN_MS) {
            if (is_idle(sim)) {
                check_world(sim, PROMISE_SAME);
            }
            peers_agree(sim, true);
            sim_fail(sim, PROMISE_BOUNDED, "the daemon never comes to rest");
        }
    }
}

static void play(struct sim *sim)
{
    for (int round = 0; round < sim->temper.rounds && !sim_has_failed(sim); round++) {
        script_act(sim);
        upset_peers(sim);
        upset_daemon(sim);
        play_round(sim, sim_chance(sim, 60) ? sim_pick(sim, 2000) : sim_pick(sim, 40));
    }
    settle(sim);
    if (!sim_has_failed(sim)) {
        check_world(sim, PROMISE_SAME);
        (sim_chance(sim, 700) ? host_crash : host_stop)(sim);
        host_start(sim);
        check_world(sim, PROMISE_COMMITTED);
    }
}

bool sim_run(uint64_t seed, struct outcome *outcome)
{
    struct sim *sim = calloc(1, sizeof *sim);
    MUST(sim != NULL);
    sim->random.state = seed;
    sim->now.wall_ms = 1700000000000;
    sim->now.steady_us = 1000000;
    sim->outcome = outcome;
    outcome->saw[SAW_SEEDS]++;
    draw_temper(sim);
    const struct terms terms = setup_draw_terms(sim);
    model_init(&sim->model, &terms);
    for (int i = 0; i < CHARACTERS; i++) {
        sim->keepers[i] = sim_pick(sim, SOURCES);
    }
    host_open(sim);
    for (int i = 0; i < PEERS; i++) {
        peer_start(sim, i);
    }

    play(sim);

    host_close(sim);
    network_close(sim);
    for (int i = 0; i < PEERS; i++) {
        fog_client_destroy(sim->peers[i].client);
        buffer_free(&sim->peers[i].old_frame);
    }
    for (int i = 0; i < OWNERS * SHEETS; i++) {
        free(sim->versions[i / SHEETS][i % SHEETS].items);
    }
    table_free(&sim->paid_ids);
    model_free(&sim->model);
    free(sim);
    return outcome->failure[0] == '\0';
}
