/*
 * Hides the cache misses on the way from a character's id to its cells, which otherwise cost more
 * than the reveal. Each link of that chain is fetched a few samples before the next is read.
 */
#ifndef FOG_ENGINE_PREFETCH_H
#define FOG_ENGINE_PREFETCH_H

#include "engine/apply.h"

enum {
    PREFETCH_RING = 16
};

/* Zero it for each slice: it holds characters, which stay in memory only that long for sure. */
struct prefetcher {
    const struct character *characters[PREFETCH_RING];
};

/* Call it for each sample in turn, before applying it. It changes nothing. */
void prefetch_ahead(struct prefetcher *prefetcher, const struct world *world,
                    const struct batch *batch, size_t current);

#endif
