/* Tiles to and from a snapshot's Plane, whose cells travel as a zlib stream. */
#ifndef FOG_WIRE_PLANE_H
#define FOG_WIRE_PLANE_H

#include <fog.pb-c.h>

#include "grid/tiles.h"

enum {
    PLANE_STORED_MAX_TILES = 255, /* What one uncompressed zlib block holds. */
    PLANE_MAX_TILES = 1 << 22,    /* Not counting clear ones: 1 GiB of cells. */
};

/*
 * The plane borrows from `tiles` and from `stream`, which starts empty and which the caller frees.
 * Without `deflates`, the tiles may number PLANE_STORED_MAX_TILES.
 */
FOG_MUST_USE enum fog_status plane_encode(const struct tiles *tiles, bool deflates,
                                          struct buffer *stream, Fog__Plane *plane,
                                          struct fog_error *error);

/* Fills empty `tiles`, which the caller frees even on failure. A NULL plane is all fog. */
FOG_MUST_USE enum fog_status plane_decode(const Fog__Plane *plane, const struct geometry *geometry,
                                          struct tiles *tiles, struct fog_error *error);

#endif
