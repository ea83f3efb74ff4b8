/* A bad network's hold on outgoing bytes. It keeps their order, as TCP does. Times are seconds. */
#ifndef FOG_FOGLOAD_LAG_H
#define FOG_FOGLOAD_LAG_H

#include "base/buffer.h"
#include "base/random.h"

/* All zero holds nothing back. */
struct lag_options {
    double least;
    double jitter;        /* Up to this much more, afresh for each write. */
    double longest_stall; /* Up to this much more again, about every ten seconds. */
};

struct lag {
    struct lag_options options;
    struct random random;
    double stalls_at;
    struct buffer held;
};

void lag_init(struct lag *lag, struct lag_options options, uint64_t seed, double now);

/* Drops what is held, and leaves the lag usable. */
void lag_clear(struct lag *lag);

/* Whether bytes may simply go round it. */
bool lag_is_idle(const struct lag *lag);

/* False if out of memory. */
bool lag_hold(struct lag *lag, struct bytes bytes, double now);

/* When the oldest write may go: INFINITY if there is none. */
double lag_next_time(const struct lag *lag);

/* The oldest write, lent until lag_drop. */
struct bytes lag_peek(const struct lag *lag);
void lag_drop(struct lag *lag);

#endif
