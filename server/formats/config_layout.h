/* Builds a scene's layout from the files that its section names. */
#ifndef FOG_FORMATS_CONFIG_LAYOUT_H
#define FOG_FORMATS_CONFIG_LAYOUT_H

#include "formats/config_list.h"

struct layout_recipe {
    struct floor_list walls;
    struct floor_list wall_layers;
    struct floor_list door_layers;
    int64_t walls_scale;
    bool flips_walls;
    bool keeps_lamps;
    bool keeps_pictures;
    char doors_path[CONFIG_PATH_SIZE]; /* "": none. */
    struct floor_list terrains;
    float terrain_heights[2]; /* Equal if not given. */
    bool flips_terrain;
    float eye_height;
};

/* A scene while its files are read. */
struct scene_build {
    struct config *config; /* For warnings. */
    const char *config_path;
    struct scene_plan *plan;
    const char *key; /* The one to blame for a failure, or NULL for the section. */
};

/* Refuses a key's list unless it has an entry for each floor. */
FOG_MUST_USE enum fog_status config_check_floor_list(struct scene_build *build, const char *key,
                                                     uint32_t count, struct fog_error *error);

/*
 * Completes the plan's geometry, taking a width or depth of 0 from the first file, and sets its
 * layout if it needs one, even on failure.
 */
FOG_MUST_USE enum fog_status config_build_layout(struct scene_build *build,
                                                 const struct layout_recipe *recipe,
                                                 struct fog_error *error);

#endif
