/*
 * An instance's spatial index. A character is listed in the bucket that it stands in, and an eye in
 * every bucket that its reach meets, so one far-seeing tower makes nobody else's search wider.
 */
#ifndef FOG_LIVE_BUCKETS_H
#define FOG_LIVE_BUCKETS_H

#include "live/instance.h"

enum {
    BUCKET_SIDE = 32
};

struct presence;

struct body {
    struct cell cell;
    int64_t character;
};

struct listed_eye {
    struct presence *presence;
    uint32_t kin; /* The presence's. */
};

struct bucket {
    ARRAY(struct body) bodies;
    ARRAY(struct listed_eye) eyes;
};

/* Buckets of one floor: a rectangle counted in buckets, not cells. */
struct span {
    uint32_t floor;
    struct cell_rect rect;
};

/* Those that hold some cells. */
struct span span_of(uint32_t floor, struct cell_rect cells);

/* Declares `at` and visits each of a span's places. */
#define SPAN_EACH(at, span)                                                                        \
    for (struct cell at = {(span).rect.x, (span).rect.z};                                          \
         (span).rect.width > 0 && (at).z < (span).rect.z + (span).rect.depth;                      \
         (at) = (at).x + 1 < (span).rect.x + (span).rect.width                                     \
                    ? (struct cell){(at).x + 1, (at).z}                                            \
                    : (struct cell){(span).rect.x, (at).z + 1})

static inline struct cell bucket_place(struct cell cell)
{
    return (struct cell){cell.x / BUCKET_SIDE, cell.z / BUCKET_SIDE};
}

/* NULL if it is empty. */
struct bucket *bucket_find(const struct instance *instance, uint32_t floor, struct cell place);

/* Allows NULL. */
void bucket_destroy(struct bucket *bucket);

/* Where a character stands. Zeroed, it is nowhere. */
struct post {
    bool is_on_grid;
    uint32_t floor;
    struct cell cell;
};

void buckets_move_body(struct instance *instance, int64_t character, struct post from,
                       struct post to);
void buckets_move_eye(struct instance *instance, struct listed_eye eye, struct span from,
                      struct span to);

#endif
