#include "bench/results.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TEXT_SIZE = 48
};

static const char *spell(char text[static TEXT_SIZE], const char *name, double value,
                         const char *unit)
{
    snprintf(text, TEXT_SIZE, value >= 1000 ? "%s%s%.0f %s" : "%s%s%.3g %s", name, *name ? " " : "",
             value, unit);
    return text;
}

/* Leaves the line open for a target. */
static json_t *begin_row(const struct bench *bench, struct figure figure)
{
    char text[TEXT_SIZE];
    printf("%-38s %20s", figure.measure, spell(text, "", figure.value, figure.unit));
    json_t *row = bench_need(json_pack("{ss sf ss}", "measure", figure.measure, "value",
                                       figure.value, "unit", figure.unit));
    json_object_set_new(bench->results, figure.key, row);
    return row;
}

static void judge(json_t *row, const char *target, bool is_met)
{
    printf("  %-6s %s", is_met ? "meets" : "MISSES", target);
    json_object_set_new(row, "target", json_string(target));
    json_object_set_new(row, "met", json_boolean(is_met));
}

static void end_row(void)
{
    putchar('\n');
    fflush(stdout);
}

void results_note(const struct bench *bench, struct figure figure)
{
    begin_row(bench, figure);
    end_row();
}

void results_bound(const struct bench *bench, struct figure figure, double most)
{
    char text[TEXT_SIZE];
    json_t *row = begin_row(bench, figure);
    printf(" %22s %8s", "", "");
    judge(row, spell(text, "at most", most, figure.unit), figure.value <= most);
    end_row();
}

void results_compare(const struct bench *bench, struct figure figure, const char *rival,
                     double rival_value, double least_ratio)
{
    char text[TEXT_SIZE];
    const double ratio = figure.value / rival_value;
    json_t *row = begin_row(bench, figure);
    printf(" %22s %7.*fx", spell(text, rival, rival_value, figure.unit), ratio < 10 ? 2 : 1, ratio);
    json_object_set_new(row, "against", json_pack("{ss sf}", "name", rival, "value", rival_value));
    json_object_set_new(row, "ratio", json_real(ratio));
    if (least_ratio > 0) {
        snprintf(text, sizeof text, "at least %gx", least_ratio);
        judge(row, text, ratio >= least_ratio);
    }
    end_row();
}

void results_save(const struct bench *bench, const char *part)
{
    if (json_object_size(bench->results) == 0) {
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/bench.json", bench->programs);
    json_t *parts = json_load_file(path, 0, NULL);
    parts = parts != NULL ? parts : json_object();
    json_t *run = json_pack("{sI sb sO}", "time", (json_int_t)time(NULL), "quick", bench->is_quick,
                            "figures", bench->results);
    if (json_object_set_new(parts, part, run) != 0 ||
        json_dump_file(parts, path, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) != 0) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
    json_decref(parts);
    json_object_clear(bench->results);
}
