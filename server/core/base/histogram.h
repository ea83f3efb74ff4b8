/* Counts durations into fixed buckets, as Prometheus wants them. Empty when zeroed. */
#ifndef FOG_BASE_HISTOGRAM_H
#define FOG_BASE_HISTOGRAM_H

#include <stdint.h>

enum {
    HISTOGRAM_BOUNDS = 14
};

struct histogram {
    uint64_t buckets[HISTOGRAM_BOUNDS + 1]; /* Not cumulative. The last has no upper bound. */
    uint64_t sum_us;
};

static inline int64_t histogram_bound_us(int bucket)
{
    static const int64_t bounds_us[HISTOGRAM_BOUNDS] = {500,     1000,    2500,    5000,    10000,
                                                        25000,   50000,   100000,  250000,  500000,
                                                        1000000, 2500000, 5000000, 10000000};
    return bounds_us[bucket];
}

static inline void histogram_add(struct histogram *histogram, int64_t duration_us)
{
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && duration_us > histogram_bound_us(bucket)) {
        bucket++;
    }
    histogram->buckets[bucket]++;
    histogram->sum_us += (uint64_t)duration_us;
}

#endif
