/* A scene's overhead images and its palette, from the keys that [cartography] shares with it. */
#ifndef FOG_FORMATS_CONFIG_SCENERY_H
#define FOG_FORMATS_CONFIG_SCENERY_H

#include "formats/config_layout.h"
#include "formats/wall_file.h"
#include "rules/scenery.h"

enum {
    LIMIT_IMAGE_FILE_BYTES = 256 << 20
};

struct scenery_recipe {
    struct floor_list images;
    bool flips_images;
    struct scenery_palette palette;
};

setting_reader setting_read_rgb;  /* uint32_t */
setting_reader setting_read_ramp; /* struct scenery_ramp */

/* Rows for a table of keys, given the offset of its palette. */
/* clang-format off */
#define PALETTE_FIELD(at, member) ((at) + offsetof(struct scenery_palette, member))
#define PALETTE_KEYS(at)                                                                           \
    {"palette_visible", setting_read_ramp, PALETTE_FIELD(at, visible), NULL, {0}},                 \
    {"palette_explored", setting_read_ramp, PALETTE_FIELD(at, explored), NULL, {0}},               \
    {"palette_unexplored", setting_read_rgb, PALETTE_FIELD(at, unexplored), NULL, {0}},            \
    {"palette_character", setting_read_rgb, PALETTE_FIELD(at, character), NULL, {0}},              \
    {"dither", setting_read_bool, PALETTE_FIELD(at, dithers), NULL, {0}}
/* clang-format on */

/* These two need the plan's scenery, and its geometry complete. */
FOG_MUST_USE enum fog_status config_read_images(struct scene_build *build,
                                                const struct scenery_recipe *recipe,
                                                struct fog_error *error);

/* Makes the picture that came with a wall map its floor's image, if it will do for one. */
void config_adopt_picture(struct scene_build *build, const struct wall_map *map, uint32_t floor,
                          bool flips_walls);

#endif
