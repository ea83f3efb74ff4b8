#include "fogload/summary.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "base/array.h"

static double positions_per_second(const struct tally *tally)
{
    return tally->seconds > 0 ? (double)tally->positions / tally->seconds : 0;
}

static double percentile_ms(const struct latency *latency, double percent)
{
    return round(1000 * latency_percentile_ms(latency, percent)) / 1000;
}

void summary_clear_progress(void)
{
    fputs("\r\033[K", stderr);
}

void summary_show_progress(const struct tally *tally, const struct settings *settings,
                           double elapsed_seconds, bool is_connected)
{
    const double seconds = elapsed_seconds - settings->warm_up_seconds;
    summary_clear_progress();
    if (isinf(seconds)) {
        fprintf(stderr, "connecting: %zu of %zu players", tally->joined,
                settings_all_players(settings));
    } else if (seconds < 0) {
        fprintf(stderr, "warming up: %.1f of %g s", elapsed_seconds, settings->warm_up_seconds);
    } else {
        fprintf(stderr, "%.1f of %g s  %.0f positions/s  p99 %.1f ms  %" PRIu64 " errors",
                fmin(seconds, settings->seconds), settings->seconds, positions_per_second(tally),
                percentile_ms(&tally->acknowledgement, 99), tally_errors(tally));
    }
    if (seconds >= 0 && settings->players > 0) {
        fprintf(stderr, "  update p99 %.1f ms", percentile_ms(&tally->updates.changed, 99));
    }
    fputs(is_connected ? "" : "  reconnecting", stderr);
}

struct member {
    const char *name;
    json_t *value;
};

static void add_members(json_t *object, const struct member *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(object, members[i].name, members[i].value);
    }
}

static void add_players(json_t *object, const struct tally *tally, const struct settings *settings)
{
    json_t *cheats = json_object();
    for (int way = 0; way < CHEAT_WAYS; way++) {
        json_object_set_new(cheats, cheat_of_way(way)->name,
                            json_pack("{sI sI}", "cheaters", (json_int_t)tally->cheats[way].tried,
                                      "caught", (json_int_t)tally->cheats[way].caught));
    }
    const struct update_waits *updates = &tally->updates;
    const struct member members[] = {
        {"players", json_integer(settings->players)},
        {"first_player", json_sprintf("%" PRId64, tally->first_player)},
        {"join_seconds", json_real(round(1000 * tally->join_seconds) / 1000)},
        {"updated", json_integer((json_int_t)updates->changed.count)},
        {"unchanged", json_integer((json_int_t)updates->unchanged)},
        {"update_p50_ms", json_real(percentile_ms(&updates->changed, 50))},
        {"update_p90_ms", json_real(percentile_ms(&updates->changed, 90))},
        {"update_p99_ms", json_real(percentile_ms(&updates->changed, 99))},
        {"update_max_ms", json_real(percentile_ms(&updates->changed, 100))},
        {"update_p99_bound_ms", json_real(percentile_ms(&updates->covered, 99))},
        {"faults", json_integer((json_int_t)tally->faults)},
        {"false_alarms", json_integer((json_int_t)tally->false_alarms)},
        {"cheaters", json_integer(settings->cheaters)},
        {"cheaters_caught", json_integer((json_int_t)tally_caught(tally))},
        {"cheater_distance_ratio", json_real(ceil(10000 * tally->distance_ratio) / 10000)},
        {"cheats", cheats},
    };
    add_members(object, members, COUNT_OF(members));
}

static void print_json(const struct tally *tally, const struct settings *settings)
{
    const struct member members[] = {
        {"scene", json_string(settings->scene)},
        {"transport", json_string(transport_name(settings->transport))},
        {"characters", json_integer((json_int_t)tally->characters)},
        {"seconds", json_real(round(1000 * tally->seconds) / 1000)},
        {"positions", json_integer((json_int_t)tally->positions)},
        {"positions_per_second", json_real(round(10 * positions_per_second(tally)) / 10)},
        {"ack_p50_ms", json_real(percentile_ms(&tally->acknowledgement, 50))},
        {"ack_p90_ms", json_real(percentile_ms(&tally->acknowledgement, 90))},
        {"ack_p99_ms", json_real(percentile_ms(&tally->acknowledgement, 99))},
        {"ack_max_ms", json_real(percentile_ms(&tally->acknowledgement, 100))},
        {"sent", json_integer((json_int_t)tally->sent)},
        {"errors", json_integer((json_int_t)tally_errors(tally))},
        {"refused", json_integer((json_int_t)tally->refused)},
        {"unacknowledged", json_integer((json_int_t)tally->unacknowledged)},
        {"outside", json_integer((json_int_t)tally->outside)},
        {"unsent", json_integer((json_int_t)tally->unsent)},
        {"reconnects", json_integer((json_int_t)tally->reconnects)},
        {"cpu_seconds", json_real(round(1000 * tally->cpu_seconds) / 1000)},
        {"interrupted", json_boolean(tally->was_interrupted)},
    };
    json_t *object = json_object();
    add_members(object, members, COUNT_OF(members));
    if (settings->wants_sightings) {
        json_object_set_new(object, "sightings", json_integer((json_int_t)tally->sightings));
    }
    if (settings_all_players(settings) > 0) {
        add_players(object, tally, settings);
    }
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(object);
}

static void print_unless_zero(const char *label, uint64_t count, const char *meaning)
{
    if (count > 0) {
        printf("%-12s%" PRIu64 "%s\n", label, count, meaning);
    }
}

static void print_latency(const char *label, const struct latency *latency)
{
    printf("%-12sp50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms\n", label,
           percentile_ms(latency, 50), percentile_ms(latency, 90), percentile_ms(latency, 99),
           percentile_ms(latency, 100));
}

static void print_load(const struct tally *tally, const struct settings *settings)
{
    if (settings_has_source(settings)) {
        printf("Characters  %zu in %s, ", tally->characters, settings->scene);
        if (settings->rate_hz > 0) {
            printf("each at %g Hz\n", settings->rate_hz);
        } else {
            puts("as fast as acknowledged");
        }
    }
    if (settings_all_players(settings) > 0) {
        printf("Players     %" PRId64 " in %s over %s, each at %g Hz, from id %" PRId64 "\n",
               settings->players, settings->scene, transport_name(settings->transport),
               settings_walk_hz(settings), tally->first_player);
    }
}

static void print_players(const struct tally *tally, const struct settings *settings)
{
    if (settings->players > 0) {
        print_latency("Updates", &tally->updates.changed);
        print_unless_zero("Unchanged", tally->updates.unchanged, " samples brought no update");
        printf("Accused     %zu of %" PRId64 " honest players\n", tally->false_alarms,
               settings->players);
    }
    if (settings->cheaters > 0) {
        printf("Caught      %zu of %" PRId64 " cheaters; the farthest went %.1f%% of the limit\n",
               tally_caught(tally), settings->cheaters, 100 * tally->distance_ratio);
    }
}

void summary_print(const struct tally *tally, const struct settings *settings)
{
    if (settings->wants_json) {
        print_json(tally, settings);
        return;
    }
    print_load(tally, settings);
    printf("Positions   %" PRIu64 " in %.2f s%s\n", tally->positions, tally->seconds,
           tally->was_interrupted ? " (interrupted)" : "");
    printf("Rate        %.0f a second\n", positions_per_second(tally));
    print_latency("Latency", &tally->acknowledgement);
    if (settings->wants_sightings) {
        printf("Sightings   %" PRIu64 " comings into view and leavings\n", tally->sightings);
    }
    print_players(tally, settings);
    printf("Own CPU     %.2f s\n", tally->cpu_seconds);
    printf("Errors      %" PRIu64 "\n", tally_errors(tally));
    print_unless_zero("Outside", tally->outside,
                      " samples; check the scene's bounds and the units");
    print_unless_zero("Unsent", tally->unsent, " samples; the daemon did not keep up with --rate");
    print_unless_zero("Reconnects", tally->reconnects, "");
}
