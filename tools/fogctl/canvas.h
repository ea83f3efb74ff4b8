/* Fetches what a minimap needs from the daemon, and draws it a band of rows at a time. */
#ifndef FOGCTL_CANVAS_H
#define FOGCTL_CANVAS_H

#include "fogctl/connection.h"
#include "render/minimap.h"

struct canvas {
    const struct invocation *invocation;
    struct connection connection;
    struct geometry geometry;
    bool has_image;
    struct minimap minimap;
    struct minimap_band band;
};

/* Connects, and learns the scene and who is where. On failure there is nothing to close. */
FOG_MUST_USE enum fog_status canvas_open(struct canvas *canvas, const struct invocation *invocation,
                                         struct fog_error *error);
void canvas_close(struct canvas *canvas);

/* What --crop or --around asks for, and otherwise the whole scene. */
FOG_MUST_USE enum fog_status canvas_read_extent(const struct canvas *canvas, struct extent *extent,
                                                struct fog_error *error);

/* The least rectangle that holds the explored ground and the dots. Empty if there are none. */
FOG_MUST_USE enum fog_status canvas_find_explored(struct canvas *canvas, struct cell_rect *cells,
                                                  struct fog_error *error);

/* Call it once, before asking for rows. */
FOG_MUST_USE enum fog_status canvas_set_frame(struct canvas *canvas, struct extent extent,
                                              double scale, struct fog_error *error);

/* Makes `band` hold the row, at `*offset`. An even row and the next are in one band. */
FOG_MUST_USE enum fog_status canvas_reach_row(struct canvas *canvas, uint32_t row, size_t *offset,
                                              struct fog_error *error);

/* For --json: the owner, the site and the frame's rectangle in metres. */
json_t *canvas_describe(const struct canvas *canvas);

#endif
