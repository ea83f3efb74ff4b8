/* Random walls, and getting about among them one cell at a time. */
#ifndef FOG_UNIT_SIGHT_PLAIN_WAYS_H
#define FOG_UNIT_SIGHT_PLAIN_WAYS_H

#include "sight/barrier.h"
#include "sight/way.h"
#include "unit/grid/model.h"

static inline void put_barrier(struct walls *walls, const struct geometry *geometry,
                               struct barrier barrier)
{
    ck_assert_int_eq(barrier_apply(&barrier, geometry, false, geometry_rect(geometry), walls),
                     FOG_OK);
}

static inline struct cell any_cell(struct random *random, const struct walls *walls)
{
    const uint32_t x = random_below(random, walls->cells_x);
    return (struct cell){x, random_below(random, walls->cells_z)};
}

/* Each piece is there with a chance that is drawn for its kind, up to `most_percent`. */
static inline struct walls *strewn_walls(struct random *random, const struct geometry *geometry,
                                         uint32_t most_percent)
{
    struct walls *walls = walls_create(geometry);
    for (enum wall_kind kind = 0; kind < WALL_KINDS; kind++) {
        const uint32_t percent = random_below(random, most_percent + 1);
        for (uint32_t i = 0; i < walls->cells_x * walls->cells_z; i++) {
            const struct wall_piece piece = {{i % walls->cells_x, i / walls->cells_x}, kind};
            if (walls_set(walls, piece, random_below(random, 100) < percent) != FOG_OK) {
                abort();
            }
        }
    }
    return walls;
}

/* By index, the fewest side steps within the rectangle, or -1. The caller frees it. */
static inline int *count_steps(const struct walls *walls, struct cell_rect rect, struct cell from)
{
    const size_t cells = (size_t)walls->cells_x * walls->cells_z;
    int *steps = malloc(cells * sizeof *steps);
    struct cell *queue = malloc(cells * sizeof *queue);
    if (steps == NULL || queue == NULL) {
        abort();
    }
    memset(steps, -1, cells * sizeof *steps);
    queue[0] = from;
    size_t count = walls_have(walls, WALL_SOLID, from) ? 0 : 1;
    steps[from.x + from.z * walls->cells_x] = (int)count - 1;
    for (size_t i = 0; i < count; i++) {
        const struct cell at = queue[i];
        const struct cell around[] = {
            {at.x + 1, at.z}, {at.x, at.z + 1}, {at.x - 1, at.z}, {at.x, at.z - 1}};
        for (size_t side = 0; side < COUNT_OF(around); side++) {
            const struct cell to = around[side];
            if (to.x - rect.x < rect.width && to.z - rect.z < rect.depth &&
                steps[to.x + to.z * walls->cells_x] < 0 && !walls_have(walls, WALL_SOLID, to) &&
                !walls_have(walls, side % 2 ? WALL_LOW_Z : WALL_LOW_X, side < 2 ? to : at)) {
                steps[to.x + to.z * walls->cells_x] = steps[at.x + at.z * walls->cells_x] + 1;
                queue[count++] = to;
            }
        }
    }
    free(queue);
    return steps;
}

#endif
