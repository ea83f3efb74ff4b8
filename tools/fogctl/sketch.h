/* A text picture of the cells in sight and the walls around them, with +Z up. */
#ifndef FOGCTL_SKETCH_H
#define FOGCTL_SKETCH_H

#include <jansson.h>

#include "grid/geometry.h"

/* The cells to draw, given the answer of `sight` or `view`. Empty if it lists none. */
struct cell_rect sketch_frame(const json_t *view);

/* `walls` is that call's answer, for at least the frame's rows. A large frame is scaled down. */
void sketch_print(struct cell_rect frame, const json_t *view, const json_t *walls);

/* The cells of an array's run that begins at element `at`. */
struct cell_rect sketch_read_run(const json_t *runs, size_t at, uint32_t cells_x);

#endif
