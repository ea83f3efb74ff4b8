/*
 * The scenes and the characters in memory, and what a sample does to them.
 *
 * Deciding and doing are apart. A live sample is planned by the rules, then drawn and paid; a
 * journal that is replayed holds steps, which are only drawn.
 */
#ifndef FOG_WORLD_WORLD_H
#define FOG_WORLD_WORLD_H

#include "base/table.h"
#include "world/character.h"
#include "world/scenes.h"

/* A first discovery that was made, or with `character` 0, undone. */
struct first {
    uint32_t scene;
    uint64_t key;
    int64_t character;
};

struct world {
    const struct kernel *kernel;
    struct tier_rules tiers;
    struct scenes scenes;
    uint64_t perks_version;
    struct table characters; /* By id. */
    struct table runs;       /* Those of instances that are open, by their own number. */
    ARRAY(struct first) unsaved_firsts;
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

float world_sight_radius(const struct world *world, const struct character *character,
                         const struct scene *scene, const struct sample *sample);

/* What a checked sample amounts to. Changes nothing. */
struct step world_plan_step(const struct world *world, const struct character *character,
                            const struct scene *scene, uint64_t stream, uint64_t instance,
                            const struct sample *sample);

static inline struct map_key step_map(const struct step *step)
{
    return (struct map_key){step->place.scene, step->place.floor, step->run};
}

struct drawing {
    struct map_key key;
    struct stroke stroke;
    const struct cell_set *within; /* NULL for all of the stroke. */
    int64_t time_ms;
};

/* Draws on a map's walked plane. It must be loaded, if it exists. Fails only for want of memory. */
FOG_MUST_USE enum fog_status world_draw(const struct world *world, struct character *owner,
                                        const struct drawing *drawing, uint64_t record,
                                        uint64_t *coverage_gained);

/* False once the map's instance has closed. */
bool world_map_lives(const struct world *world, struct map_key key);

FOG_MUST_USE enum fog_status world_set_first(struct world *world, struct scene *scene, uint64_t key,
                                             int64_t character);

void world_free(struct world *world);

#endif
