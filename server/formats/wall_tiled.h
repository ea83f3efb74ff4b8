/*
 * Tiled maps. Both forms become the tree that a .tmj holds, so that one set of rules reads them.
 * A node that came from a .tmx also has a "line".
 */
#ifndef FOG_FORMATS_WALL_TILED_H
#define FOG_FORMATS_WALL_TILED_H

#include "formats/wall_reader.h"

struct tiled {
    struct wall_map *map;
    struct wall_point tile_px; /* A tile's size, in the units of objects. */
    struct wall_point origin;  /* The tile that is the map's first cell. */
    bool is_isometric;
    double tiles_read;
    struct fog_error *error;
};

/* A layer with what it inherits from its groups. */
struct tiled_layer {
    const json_t *node;
    char path[256];
    size_t end;               /* The index after its last descendant's. */
    struct wall_point offset; /* In tiles. */
};

FOG_MUST_USE enum fog_status tiled_read(const struct wall_reader *reader, const json_t *root);

/* These two make each tile solid, and each object a wall or a door. */
FOG_MUST_USE enum fog_status tiled_read_tiles(struct tiled *tiled, const struct tiled_layer *layer);
FOG_MUST_USE enum fog_status tiled_read_object(const struct tiled *tiled,
                                               const struct tiled_layer *layer,
                                               const json_t *object, bool is_door);

/* 0 if absent. NAN if it is something else. */
double tiled_number(const json_t *node, const char *key);

/* Empty if absent. */
const char *tiled_text(const json_t *node, const char *key);

/* Puts the file, the node's line if it has one, and any layer in front of the error. */
void tiled_blame(const struct tiled *tiled, const struct tiled_layer *layer, const json_t *node);

#endif
