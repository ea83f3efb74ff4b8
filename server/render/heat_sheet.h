/* A heat map's counts over a rectangle, with the ground that they lie on. */
#ifndef FOG_RENDER_HEAT_SHEET_H
#define FOG_RENDER_HEAT_SHEET_H

#include "grid/completion.h"
#include "grid/lattice.h"

/* The first three are as in the `walls` plane. */
enum {
    HEAT_SOLID = 1,
    HEAT_WALL_LOW_X = 2,
    HEAT_WALL_LOW_Z = 4,
    HEAT_EXPLORABLE = 8,
};

/* Each array has one entry a sample, row by row from the least Z. */
struct heat_sheet {
    struct lattice lattice;
    uint32_t *counts;
    uint8_t *ground;
};

/* Several samples, taken as one. */
struct heat_blend {
    uint32_t samples;
    uint32_t explorable;
    uint32_t solid;
    uint32_t count; /* The mean, rounded up, of the explorable ones or else of all. */
};

/* Of the samples that the cells touch. */
struct heat_blend heat_sheet_blend(const struct heat_sheet *sheet, struct cell_rect cells);

enum {
    HEAT_PATCHES = 10
};

/* All of explorable ground alone, and in cells. */
struct heat_findings {
    uint64_t explorable;
    uint64_t unvisited;
    uint32_t least; /* Above 0, unless nothing is. */
    uint32_t most;
    uint64_t patch_total;
    size_t patch_count;
    struct remnant patches[HEAT_PATCHES]; /* The largest that nobody has visited. */
};

FOG_MUST_USE enum fog_status heat_sheet_study(const struct heat_sheet *sheet,
                                              struct heat_findings *findings,
                                              struct fog_error *error);

#endif
