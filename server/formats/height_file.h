/* A height map: a greyscale PNG, or a square of 16-bit little-endian levels in .raw or .r16. */
#ifndef FOG_FORMATS_HEIGHT_FILE_H
#define FOG_FORMATS_HEIGHT_FILE_H

#include "sight/terrain.h"

enum {
    LIMIT_HEIGHT_PIXELS = 1 << 27,
    LIMIT_HEIGHT_FILE_BYTES = 256 << 20,
};

/* Empty when zeroed. */
struct height_map {
    uint32_t width;
    uint32_t depth;
    uint16_t *levels; /* From the first row. White is 65,535 whatever the file's depth. */
};

/* The caller frees the map even on failure. */
FOG_MUST_USE enum fog_status height_file_read(const char *path, struct height_map *map,
                                              struct fog_error *error);
void height_map_free(struct height_map *map);

/* Whether it has 2^n + 1 pixels a side, as engines export the corners of 2^n cells. */
bool height_map_has_corners(const struct height_map *map);

/*
 * Fills in the terrain. A map of the grid's size gives each cell its pixel. Any other is stretched
 * until its corner pixels lie on the scene's corners, and read at the cells' centres.
 */
void height_map_sample(const struct height_map *map, bool is_flipped,
                       const struct geometry *geometry, struct terrain *terrain);

#endif
