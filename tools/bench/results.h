/* Figures, each printed as a row of the table and kept under its key for bench.json. */
#ifndef FOG_BENCH_RESULTS_H
#define FOG_BENCH_RESULTS_H

#include "bench/bench.h"

struct figure {
    const char *key;
    const char *measure;
    double value;
    const char *unit;
};

/* One that has no target. */
void results_note(const struct bench *bench, struct figure figure);

/* One that should not pass `most`. */
void results_bound(const struct bench *bench, struct figure figure, double most);

/* A rate that should be `least_ratio` times a rival's. A ratio of 0 sets no target. */
void results_compare(const struct bench *bench, struct figure figure, const char *rival,
                     double rival_value, double least_ratio);

/* Moves the figures into bench.json, in place of that part's last. Other parts' stay there. */
void results_save(const struct bench *bench, const char *part);

#endif
