/* FishMMO's .fow save files. Their check finds damage and proves nothing: anyone can make it. */
#ifndef FOG_WIRE_FOW_H
#define FOG_WIRE_FOW_H

#include "base/buffer.h"
#include "base/text.h"
#include "grid/grid.h"

struct fow {
    int64_t character;
    char scene[NAME_SIZE];
    struct geometry geometry;
    struct bytes packed_cells; /* Borrowed from the file. */
};

/* Checks all but the cells. */
FOG_MUST_USE enum fog_status fow_open(struct bytes file, struct fow *fow, struct fog_error *error);

/*
 * The cells, as a new grid that borrows `geometry`. Refuses a file with other bounds, saying both,
 * and one of more than LIMIT_AREA_CELLS. NULL on failure.
 */
struct grid *fow_read_cells(const struct fow *fow, const struct geometry *geometry,
                            struct fog_error *error);

/* Fills in one row of cells. */
typedef void fow_row_source(void *context, uint32_t z, uint8_t *cells);

/* Appends a file. `packed_cells` is not used. */
FOG_MUST_USE enum fog_status fow_write(const struct fow *fow, fow_row_source *source, void *context,
                                       struct buffer *out, struct fog_error *error);

#endif
