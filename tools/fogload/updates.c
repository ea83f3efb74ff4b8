#include "fogload/updates.h"

#include <string.h>

double updates_due_at(const struct updates *updates, uint64_t sample)
{
    return updates->first_due_at + (double)sample * updates->period;
}

void updates_acknowledge(struct updates *updates, uint64_t count)
{
    uint64_t *counts = updates->acknowledged;
    if (count > counts[0]) {
        memmove(counts + 1, counts, sizeof updates->acknowledged - sizeof *counts);
        counts[0] = count;
    }
}

/* If that is too long ago to remember, no sample is excused. */
static uint64_t acknowledged_before(const struct updates *updates, uint64_t sample)
{
    for (int i = 0; i < UPDATES_REMEMBERED_ACKS; i++) {
        if (updates->acknowledged[i] <= sample) {
            return updates->acknowledged[i];
        }
    }
    return 0;
}

void updates_cover(struct updates *updates, uint64_t sample, double now, struct update_waits *waits)
{
    const uint64_t excused = acknowledged_before(updates, sample);
    for (; updates->covered <= sample; updates->covered++) {
        if (waits == NULL) {
            continue;
        }
        const double wait = now - updates_due_at(updates, updates->covered);
        latency_add_seconds(&waits->covered, wait);
        if (updates->covered < excused) {
            waits->unchanged++;
        } else {
            latency_add_seconds(&waits->changed, wait);
        }
    }
}
