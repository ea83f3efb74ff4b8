/*
 * The scenes and the characters in memory, and what a sample does to them.
 *
 * Deciding and doing are apart. A live sample is planned by the rules, then taken and paid; a
 * journal that is replayed holds steps, which are only taken.
 */
#ifndef FOG_WORLD_WORLD_H
#define FOG_WORLD_WORLD_H

#include "base/table.h"
#include "world/character.h"
#include "world/scenes.h"

struct world {
    const struct kernel *kernel;
    struct tier_rules tiers;
    struct scenes scenes;
    struct table characters; /* By id. */
};

struct sample {
    int64_t character;
    int64_t time_ms;
    float x;
    float y;
    float z;
    float radius; /* 0: the scene's or the tier's. */
    uint8_t flags;
};

enum {
    SAMPLE_TELEPORTED = 1,
    SAMPLE_BLIND = 2,
};

FOG_MUST_USE enum fog_status
world_check_sample(const struct scene *scene, const struct sample *sample, struct fog_error *error);

/* What a checked sample amounts to. Changes nothing. */
struct step world_plan_step(const struct world *world, const struct character *character,
                            const struct scene *scene, uint64_t stream, uint64_t instance,
                            const struct sample *sample);

/* The map that the step reveals, if it exists, must be loaded. Fails only for want of memory. */
FOG_MUST_USE enum fog_status world_take_step(const struct world *world, struct character *character,
                                             const struct step *step, uint64_t record,
                                             uint64_t *coverage_gained);

/*
 * Makes the next ground award that is due, if there is one, at this position in the ledger. Call
 * it until it says no, after a step that gained coverage.
 */
bool world_pay_ground(const struct world *world, struct character *character,
                      const struct step *step, uint64_t position, struct award *award);

void world_free(struct world *world);

#endif
