#include "bench/bench.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

struct walk *bench_walk(size_t walkers)
{
    return bench_need(walk_create(&(struct walk_options){
        .width = BENCH_SIDE_METRES,
        .depth = BENCH_SIDE_METRES,
        .walkers = walkers,
        .rate_hz = BENCH_RATE_HZ,
        .seed = BENCH_SEED,
    }));
}

size_t bench_length(const struct bench *bench, size_t whole)
{
    return bench->is_quick ? (whole + 9) / 10 : whole;
}

void bench_row(const char *measure, const char *ours, const char *theirs, double ratio)
{
    printf("%-38s %20s %22s %7.1fx\n", measure, ours, theirs, ratio);
    fflush(stdout);
}

double bench_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *bench_need(void *allocation)
{
    if (allocation == NULL) {
        errx(EXIT_FAILURE, "out of memory");
    }
    return allocation;
}
