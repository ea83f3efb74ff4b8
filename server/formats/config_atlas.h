/* Builds a scene's atlas from the files that its section names. */
#ifndef FOG_FORMATS_CONFIG_ATLAS_H
#define FOG_FORMATS_CONFIG_ATLAS_H

#include "formats/config.h"
#include "formats/landmark_file.h"

struct atlas_recipe {
    char landmarks_path[CONFIG_PATH_SIZE]; /* "": none. */
    const char *mask_names;                /* As typed, or NULL. */
    struct milestones milestones;
    int64_t first_xp; /* Or FIRSTS_UNREWARDED. */
};

/* Sets the plan's atlas if it needs one, even on failure. `key` is then the key to blame. */
FOG_MUST_USE enum fog_status config_build_atlas(struct scene_plan *plan,
                                                const struct atlas_recipe *recipe,
                                                const char *config_path, const char **key,
                                                struct fog_error *error);

#endif
