/* A wall map's shapes, as they fall on a scene's cells. */
#ifndef FOG_FORMATS_WALL_SHAPE_H
#define FOG_FORMATS_WALL_SHAPE_H

#include "formats/wall_file.h"

/* Where a map lies on a scene. */
struct wall_frame {
    const struct wall_map *map;
    double scale;
    bool is_flipped;
    struct geometry grid; /* The scene's cells, each a metre wide, from 0. */
};

struct wall_box {
    struct wall_point low;
    struct wall_point high;
};

/* Cells x from `first` up to, but without, `end`. */
struct wall_span {
    uint32_t first;
    uint32_t end;
};

/* From map cells to scene cells. */
struct wall_point wall_frame_point(const struct wall_frame *frame, struct wall_point point);

/* In scene cells, and not cut to the grid. */
struct wall_box wall_shape_box(const struct wall_frame *frame, struct wall_shape shape);

/* Those of `count` cells whose centres lie between two ends. */
struct wall_span wall_span_between(double low, double high, uint32_t count);

/*
 * Those of `count` scene cells that stand for a run of map cells. Below a scale of 1 that is every
 * cell which holds one of their centres, so that shrinking a map opens no gap.
 */
struct wall_span wall_frame_cover(const struct wall_frame *frame, uint32_t first, uint32_t end,
                                  uint32_t count);

/* The cells of a row whose centres are in the shape. None unless it is solid. */
struct wall_span wall_shape_span(const struct wall_frame *frame, struct wall_shape shape,
                                 uint32_t z);

/*
 * Appends the shape's thin walls. A solid shape has them where it passes between centres without
 * holding either, so that one too narrow to fill cells still blocks.
 */
FOG_MUST_USE enum fog_status wall_shape_list_thin(const struct wall_frame *frame,
                                                  struct wall_shape shape,
                                                  struct wall_pieces *pieces);

/* About how many steps it takes to draw. */
double wall_shape_strokes(const struct wall_frame *frame, struct wall_shape shape);

/* Adds the map's doors to a floor that has its walls. Errors do not name the file. */
FOG_MUST_USE enum fog_status wall_doors_place(struct wall_map *map, const struct wall_frame *frame,
                                              const char *id_prefix,
                                              const struct geometry *geometry, uint32_t floor,
                                              struct layout *layout, struct fog_error *error);

/* Joins the two, or refuses them as too long. */
FOG_MUST_USE enum fog_status wall_id_join(char id[FIXTURE_ID_SIZE], const char *prefix,
                                          const char *name, struct fog_error *error);

#endif
