/*
 * A designer's wall map: PNG, Moving AI .map, Tiled or Universal VTT, told apart by extension.
 *
 * It is read in its own cells, so that a scene can take its size from it, and then placed on a
 * floor. Its first row is z = 0, and cell (x, z) reaches from x to x + 1.
 */
#ifndef FOG_FORMATS_WALL_FILE_H
#define FOG_FORMATS_WALL_FILE_H

#include "base/buffer.h"
#include "formats/warnings.h"
#include "sight/barrier.h"
#include "sight/layout.h"

enum {
    LIMIT_WALL_FILE_BYTES = 256 << 20,
    LIMIT_WALL_POINTS = 1 << 20, /* Of all shapes together. */
    LIMIT_WALL_VALUES = 1 << 23, /* JSON values, or XML elements and attributes. */
    LIMIT_WALL_LAYERS = 4096,
    LIMIT_WALL_NESTING = 32,      /* Of Tiled groups. */
    LIMIT_WALL_REACH = 1 << 20,   /* How many cells from the origin a point may be. */
    LIMIT_WALL_STROKES = 1 << 26, /* Scene cells along all shapes, a solid word counting as one. */
    LIMIT_DOOR_PIECES = 1 << 22,  /* Of all of a map's doors together. */
    LIMIT_WALL_LAMPS = 65536,
    LIMIT_WALL_WARNINGS = 16, /* The last then says how many more there were. */
};

/* For Tiled maps; other formats refuse them. NULL or empty for the usual names. */
struct wall_options {
    const char *layer;
    const char *door_layer;
    bool keeps_picture; /* For any format. */
};

struct wall_point {
    double x;
    double z;
};

/* A run of the map's points: thin walls from each to the next or, if solid, a convex area. */
struct wall_shape {
    size_t first;
    size_t count;
    bool is_solid;
};

struct wall_door {
    char id[FIXTURE_ID_SIZE];
    bool starts_open;
    bool cuts_walls; /* Else a wall wins where they meet. */
    struct wall_shape shape;
};

/* Empty when zeroed. */
struct wall_map {
    char *path;
    uint32_t width;
    uint32_t depth;
    uint8_t *solid; /* A bit for each cell, at x + z * width. NULL for none. */
    ARRAY(struct wall_point) points;
    ARRAY(struct wall_shape) shapes;
    ARRAY(struct wall_door) doors;
    ARRAY(struct lamp) lamps; /* In map cells. */
    struct warnings warnings; /* From reading and placing. Each names the file. */
    struct buffer picture;    /* The PNG that it came with, if any and if wanted. */
};

/* Zeroed, it puts the first row at min_z with one scene cell to a map cell. */
struct wall_placement {
    double scale;          /* Scene cells along a map cell's side. 0 means 1. */
    bool is_flipped;       /* The last row lies at min_z. */
    const char *id_prefix; /* Put before door and lamp ids, to keep floors' apart. May be NULL. */
};

/* `options` may be NULL. The map is left empty on failure. */
FOG_MUST_USE enum fog_status wall_file_read(const char *path, const struct wall_options *options,
                                            struct wall_map *map, struct fog_error *error);

/* Leaves it empty. */
void wall_map_free(struct wall_map *map);

static inline bool wall_map_is_solid(const struct wall_map *map, struct cell cell)
{
    const size_t at = (size_t)cell.z * map->width + cell.x;
    return map->solid != NULL && (map->solid[at / 8] >> at % 8 & 1) != 0;
}

/*
 * Adds its walls, doors and lamps to a floor, creating the floor's walls if need be. What lies
 * beyond the scene is left out. It may add to the map's warnings.
 */
FOG_MUST_USE enum fog_status wall_map_place(struct wall_map *map, struct wall_placement placement,
                                            const struct geometry *geometry, uint32_t floor,
                                            struct layout *layout, struct fog_error *error);

#endif
