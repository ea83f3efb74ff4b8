/* What someone sees going onto maps and into the journal, and being paid for. */
#ifndef FOG_ENGINE_REVEAL_H
#define FOG_ENGINE_REVEAL_H

#include "engine/engine.h"
#include "engine/record.h"

/* A character, or none for a ward, and its groups, all with the same map loaded. */
struct party {
    struct character *character;
    size_t group_count;
    struct character *groups[LIMIT_GROUPS];
};

struct revelation {
    struct engine *engine;
    struct record_writer *record;
    const struct party *party;
    const struct step *step;
    const struct stroke *stroke;
    /* If not NULL, only these cells are drawn, and the journal is told which. Otherwise the step
     * just journalled stands for the character's part. */
    const struct cell_set *seen;
    uint64_t work; /* Of drawing the stroke once. */
    bool has_written_shape;
};

/* False if the waiter must wait for one of them. */
bool party_gather(struct engine *engine, int64_t id, struct map_key key, struct party *party,
                  struct waiter *waiter);

/* Draws on the character's map and its groups'. Returns the coverage that the character gained. */
uint64_t revelation_draw(struct revelation *revelation);

/* Pays the character for that, and for what it came upon. */
void revelation_pay(const struct revelation *revelation, uint64_t coverage_gained);

#endif
