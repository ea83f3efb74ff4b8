/* A histogram of waits, in fixed memory, whose percentiles err high by less than 1%. */
#ifndef FOG_FOGLOAD_LATENCY_H
#define FOG_FOGLOAD_LATENCY_H

#include <stdint.h>

enum {
    LATENCY_STEP_BITS = 7, /* Each doubling is cut into 128 buckets. */
    LATENCY_BUCKETS = (65 - LATENCY_STEP_BITS) << LATENCY_STEP_BITS,
};

/* Empty when zeroed. */
struct latency {
    uint64_t count;
    uint64_t longest_ns;
    uint64_t buckets[LATENCY_BUCKETS];
};

void latency_add(struct latency *latency, uint64_t wait_ns);
void latency_add_seconds(struct latency *latency, double wait);

/* The wait that `percent` of them did not pass. 0 if there were none. */
double latency_percentile_ms(const struct latency *latency, double percent);

#endif
