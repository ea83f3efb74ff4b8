/* Builds a scene's atlas from its walls and the files that its section names. */
#ifndef FOG_FORMATS_CONFIG_ATLAS_H
#define FOG_FORMATS_CONFIG_ATLAS_H

#include "formats/config_layout.h"
#include "formats/config_start.h"
#include "formats/landmark_file.h"

struct atlas_recipe {
    char landmarks_path[CONFIG_PATH_SIZE]; /* "": none. */
    struct floor_list masks;
    struct starts starts;
    struct milestones milestones;
    int64_t first_xp; /* Or FIRSTS_UNREWARDED. */
};

/* After the layout. Sets the plan's atlas if it needs one, even on failure. */
FOG_MUST_USE enum fog_status config_build_atlas(struct scene_build *build,
                                                const struct atlas_recipe *recipe,
                                                struct fog_error *error);

#endif
