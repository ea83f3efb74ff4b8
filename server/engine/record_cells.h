/* A set of cells as the journal holds it: the lengths of its gaps and runs, row after row. */
#ifndef FOG_ENGINE_RECORD_CELLS_H
#define FOG_ENGINE_RECORD_CELLS_H

#include "base/buffer.h"
#include "grid/cell_set.h"

/* Its rectangle is not written. */
void record_pack_cells(struct buffer *out, const struct cell_set *cells);

/*
 * Takes a set from the front of `rest`, into one over that rectangle or, if `cells` is NULL, only
 * to get past it. False if the bytes make no sense.
 */
FOG_MUST_USE bool record_unpack_cells(struct bytes *rest, struct cell_rect rect,
                                      struct cell_set *cells);

#endif
