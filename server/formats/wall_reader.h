/* What the readers of each kind of wall map share. */
#ifndef FOG_FORMATS_WALL_READER_H
#define FOG_FORMATS_WALL_READER_H

#include <jansson.h>

#include "base/buffer.h"
#include "formats/wall_file.h"

struct wall_reader {
    struct bytes file;           /* After any byte order mark, and followed by a zero. */
    struct wall_options options; /* NULL where not given. */
    struct wall_map *map;
    struct fog_error *error;
};

FOG_MUST_USE enum fog_status wall_movingai_read(const struct wall_reader *reader);
FOG_MUST_USE enum fog_status wall_uvtt_read(const struct wall_reader *reader);
FOG_MUST_USE enum fog_status wall_tmj_read(const struct wall_reader *reader);
FOG_MUST_USE enum fog_status wall_tmx_read(const struct wall_reader *reader);

/* Sets `root`, for the caller to release, if the file is JSON. Errors name the file. */
FOG_MUST_USE enum fog_status wall_reader_parse_json(const struct wall_reader *reader,
                                                    json_t **root);

/* The errors of these three leave it to the caller to say where. */
FOG_MUST_USE enum fog_status wall_map_set_size(struct wall_map *map, double width, double depth,
                                               struct fog_error *error);

/* A shape starts as {.first = map->points.count}, and takes its points with no others between. */
FOG_MUST_USE enum fog_status wall_map_add_point(struct wall_map *map, struct wall_shape *shape,
                                                struct wall_point point, struct fog_error *error);
FOG_MUST_USE enum fog_status wall_map_add_door(struct wall_map *map, const struct wall_door *door,
                                               struct fog_error *error);

/* The cell must be on the map. False if out of memory. */
FOG_MUST_USE bool wall_map_set_solid(struct wall_map *map, struct cell cell);

/* Puts the file's path in front. */
FOG_PRINTF(2) void wall_map_warn(struct wall_map *map, const char *format, ...);

#endif
