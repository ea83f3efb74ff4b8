#include "fogload/tally.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "base/array.h"

uint64_t tally_errors(const struct tally *tally)
{
    return tally->refused + tally->unacknowledged;
}

static double positions_per_second(const struct tally *tally)
{
    return tally->seconds > 0 ? (double)tally->positions / tally->seconds : 0;
}

static double percentile_ms(const struct tally *tally, double percent)
{
    return round(1000 * latency_percentile_ms(&tally->acknowledgement, percent)) / 1000;
}

void tally_clear_progress(void)
{
    fputs("\r\033[K", stderr);
}

void tally_show_progress(const struct tally *tally, const struct settings *settings,
                         double elapsed_seconds, bool is_connected)
{
    const double seconds = elapsed_seconds - settings->warm_up_seconds;
    tally_clear_progress();
    if (seconds < 0) {
        fprintf(stderr, "warming up: %.1f of %g s", elapsed_seconds, settings->warm_up_seconds);
    } else {
        fprintf(stderr, "%.1f of %g s  %.0f positions/s  p99 %.1f ms  %" PRIu64 " errors",
                fmin(seconds, settings->seconds), settings->seconds, positions_per_second(tally),
                percentile_ms(tally, 99), tally_errors(tally));
    }
    fputs(is_connected ? "" : "  reconnecting", stderr);
}

static void print_json(const struct tally *tally, const struct settings *settings)
{
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"scene", json_string(settings->scene)},
        {"characters", json_integer((json_int_t)tally->characters)},
        {"seconds", json_real(round(1000 * tally->seconds) / 1000)},
        {"positions", json_integer((json_int_t)tally->positions)},
        {"positions_per_second", json_real(round(10 * positions_per_second(tally)) / 10)},
        {"ack_p50_ms", json_real(percentile_ms(tally, 50))},
        {"ack_p90_ms", json_real(percentile_ms(tally, 90))},
        {"ack_p99_ms", json_real(percentile_ms(tally, 99))},
        {"ack_max_ms", json_real(percentile_ms(tally, 100))},
        {"sent", json_integer((json_int_t)tally->sent)},
        {"errors", json_integer((json_int_t)tally_errors(tally))},
        {"refused", json_integer((json_int_t)tally->refused)},
        {"unacknowledged", json_integer((json_int_t)tally->unacknowledged)},
        {"outside", json_integer((json_int_t)tally->outside)},
        {"unsent", json_integer((json_int_t)tally->unsent)},
        {"reconnects", json_integer((json_int_t)tally->reconnects)},
        {"interrupted", json_boolean(tally->was_interrupted)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        json_object_set_new(object, members[i].name, members[i].value);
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

void tally_print(const struct tally *tally, const struct settings *settings)
{
    if (settings->wants_json) {
        print_json(tally, settings);
        return;
    }
    printf("Characters  %zu in %s, ", tally->characters, settings->scene);
    if (settings->rate_hz > 0) {
        printf("each at %g Hz\n", settings->rate_hz);
    } else {
        puts("as fast as acknowledged");
    }
    printf("Positions   %" PRIu64 " in %.2f s%s\n", tally->positions, tally->seconds,
           tally->was_interrupted ? " (interrupted)" : "");
    printf("Rate        %.0f a second\n", positions_per_second(tally));
    printf("Latency     p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms\n",
           percentile_ms(tally, 50), percentile_ms(tally, 90), percentile_ms(tally, 99),
           percentile_ms(tally, 100));
    printf("Errors      %" PRIu64 "\n", tally_errors(tally));
    print_unless_zero("Outside", tally->outside,
                      " samples; check the scene's bounds and the units");
    print_unless_zero("Unsent", tally->unsent, " samples; the daemon did not keep up with --rate");
    print_unless_zero("Reconnects", tally->reconnects, "");
}
