/*
 * What a character has found in a scene, in the form that each sample needs.
 *
 * Notes are worked out from the discoveries and the atlas, and can be thrown away at any time.
 */
#ifndef FOG_WORLD_NOTES_H
#define FOG_WORLD_NOTES_H

#include "rules/atlas.h"
#include "world/character.h"

/* How many more cells must be discovered before a goal is worth counting again. */
struct countdown {
    uint64_t goal; /* The key of a region or floor, or 0. */
    uint64_t run;
    int64_t cells;
};

struct notes {
    uint64_t atlas_version;
    size_t bytes;
    struct countdown floor;
    struct countdown regions[8];
    uint32_t next_to_replace;
    ARRAY(uint64_t) milestones; /* The keys of those reached. */
    uint64_t found[];           /* A bit for each of the atlas's landmarks. */
};

/* The scene must have an atlas. NULL if out of memory. */
struct notes *notes_get(struct scene_progress *progress, const struct scene *scene);
void notes_discard(struct scene_progress *progress);

bool notes_have_found(const struct notes *notes, const struct atlas *atlas,
                      const struct landmark *landmark);
bool notes_have_reached(const struct notes *notes, uint64_t milestone_key);

/* Adds to the discoveries, and to the notes, which must be current. False if out of memory. */
bool notes_add(struct scene_progress *progress, const struct atlas *atlas,
               struct discovery discovery);

/* Keys are stored. A landmark's is odd, and a milestone's even. `goal` is a region's or floor's. */
uint64_t notes_floor_key(uint32_t floor);
uint64_t notes_milestone_key(uint64_t goal, uint32_t percent);

/* The cells that reach a milestone. */
uint64_t notes_milestone_cells(uint64_t explorable_cells, uint32_t percent);

#endif
