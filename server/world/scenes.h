/* Every scene that the realm has had. A scene keeps its id and its address for good. */
#ifndef FOG_WORLD_SCENES_H
#define FOG_WORLD_SCENES_H

#include "base/array.h"
#include "base/table.h"
#include "rules/rules.h"

struct scene {
    uint32_t id;    /* From 1, with no gaps. */
    bool is_active; /* In the config. Otherwise its maps can be read, and nothing more. */
    struct scene_plan plan;
};

/* Empty when zeroed. */
struct scenes {
    ARRAY(struct scene *) by_id;
    struct table by_name;
};

/* Adds an inactive scene with the next id. NULL if out of memory. */
struct scene *scenes_add(struct scenes *scenes, const struct scene_plan *plan);

/* NULL if there is none. The error then suggests a name, if one is close. */
struct scene *scenes_find(const struct scenes *scenes, const char *name, struct fog_error *error);
const struct scene *scenes_get(const struct scenes *scenes, uint64_t id);

FOG_MUST_USE enum fog_status scene_check_floor(const struct scene *scene, int64_t floor,
                                               struct fog_error *error);

void scenes_free(struct scenes *scenes);

#endif
