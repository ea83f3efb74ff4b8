#include "fogload/latency.h"

#include <math.h>

#include "base/array.h"

void latency_add(struct latency *latency, uint64_t wait_ns)
{
    const int shift = 63 - LATENCY_STEP_BITS - __builtin_clzll(wait_ns | 1U << LATENCY_STEP_BITS);
    latency->buckets[((uint64_t)shift << LATENCY_STEP_BITS) + (wait_ns >> shift)]++;
    latency->count++;
    latency->longest_ns = MAX_OF(latency->longest_ns, wait_ns);
}

void latency_add_seconds(struct latency *latency, double wait)
{
    latency_add(latency, (uint64_t)(fmax(wait, 0) * 1e9));
}

static double bucket_end_ns(int bucket)
{
    const int shift = MAX_OF((bucket >> LATENCY_STEP_BITS) - 1, 0);
    return ldexp(bucket - (shift << LATENCY_STEP_BITS) + 1, shift);
}

double latency_percentile_ms(const struct latency *latency, double percent)
{
    const uint64_t rank = (uint64_t)ceil((double)latency->count * percent / 100);
    int bucket = 0;
    for (uint64_t seen = latency->buckets[0]; seen < rank && bucket + 1 < LATENCY_BUCKETS;) {
        seen += latency->buckets[++bucket];
    }
    return fmin(bucket_end_ns(bucket), (double)latency->longest_ns) / 1e6;
}
