/*
 * A scene's ground under one owner's fog: planes of cells in, pixels out. docs/pictures.md has the
 * rules. A picture may be drawn in tiles of any size, which meet without seams.
 */
#ifndef FOG_RENDER_MINIMAP_H
#define FOG_RENDER_MINIMAP_H

#include "render/frame.h"
#include "render/oklab.h"

enum {
    MINIMAP_MOST_STOPS = 8,
    MINIMAP_MOST_DOTS = 64,
    MINIMAP_MARGIN = 3, /* The samples around a tile that have a say in its pixels. */
};

/* From dark to light. */
struct minimap_ramp {
    size_t count;
    struct oklab stops[MINIMAP_MOST_STOPS];
};

/* In cells. */
struct minimap_dot {
    double x;
    double z;
};

struct minimap {
    struct picture_frame frame;
    struct minimap_ramp visible;
    struct minimap_ramp explored;
    struct oklab unexplored;
    struct oklab character;
    bool is_dithered;
    size_t dot_count;
    struct minimap_dot dots[MINIMAP_MOST_DOTS];
};

/* As the `cells` call has them, at the frame's step. All but `fog` may be NULL. */
struct minimap_planes {
    struct cell_rect cells;
    const uint8_t *fog;
    const uint8_t *visible;
    const uint8_t *walls;
    const uint8_t *height;
    const uint8_t *light;
    const uint8_t *glow;
    const uint8_t *haze;
    float level_size;
    const uint8_t *image; /* RGB for each of the tile's pixels, from the bottom row up. */
};

enum {
    MINIMAP_SOLID = 1,
    MINIMAP_WALL_LOW_X = 2,
    MINIMAP_WALL_LOW_Z = 4,
};

/* What a pixel mostly shows, for those who cannot have colour. The later ones matter more. */
enum minimap_mark {
    MARK_UNEXPLORED,
    MARK_EXPLORED,
    MARK_VISIBLE,
    MARK_HAZE,
    MARK_WALL,
    MARK_CHARACTER,
};

/* Whole rows of the picture, from `first_row` down. */
struct minimap_band {
    uint32_t first_row;
    uint32_t rows;
    struct pixel *pixels;
    uint8_t *marks;
};

/* A band is cleared, then has the tiles drawn that hold explored ground, and last the dots. */
void minimap_clear(const struct minimap *minimap, const struct minimap_band *band);

/* `tile` comes from frame_clip, and the planes cover its frame_cells with MINIMAP_MARGIN. */
FOG_MUST_USE enum fog_status minimap_draw(const struct minimap *minimap,
                                          const struct minimap_planes *planes,
                                          struct pixel_rect tile, const struct minimap_band *band);

void minimap_draw_dots(const struct minimap *minimap, const struct minimap_band *band);

#endif
