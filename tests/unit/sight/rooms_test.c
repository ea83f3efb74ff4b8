#include "base/random.h"
#include "sight/rooms.h"
#include "sight/way.h"
#include "support/test.h"

static struct fog_error error;

static void check_room(const struct rooms *rooms, const struct room *room,
                       const struct geometry *geometry, const struct walls *walls)
{
    struct cell_set flood = {0};
    ASSERT_OK(cell_set_reset(&flood, geometry_rect(geometry)));
    ASSERT_OK(way_flood(&flood, walls, room->inside));
    ck_assert_uint_eq(cell_set_count(&flood), room->cells);
    bool agrees = true;
    for (uint32_t i = 0; i < geometry->cells_x * geometry->cells_z; i++) {
        const struct cell cell = {i % geometry->cells_x, i / geometry->cells_x};
        const struct room *found = rooms_at(rooms, cell);
        agrees &= (found == room) == cell_set_has(&flood, cell) &&
                  (found == NULL) == walls_have(walls, WALL_SOLID, cell);
    }
    ck_assert(agrees);
    cell_set_free(&flood);
}

START_TEST(a_room_is_what_a_flood_reaches)
{
    struct random random = {6};
    for (int round = 0; round < 200; round++) {
        struct geometry geometry = {.width = (float)(1 + random_below(&random, 140)),
                                    .depth = (float)(1 + random_below(&random, 12)),
                                    .cell_size = 1};
        ASSERT_OK(geometry_complete(&geometry, &error));
        struct walls *walls = walls_create(&geometry);
        for (uint32_t i = random_below(&random, 2 * geometry.cells_x * geometry.cells_z); i > 0;
             i--) {
            struct wall_piece piece = {.kind = random_below(&random, WALL_KINDS)};
            piece.cell.x = random_below(&random, geometry.cells_x);
            piece.cell.z = random_below(&random, geometry.cells_z);
            ASSERT_OK(walls_set(walls, piece, true));
        }
        struct rooms rooms = {0};
        ASSERT_OK(rooms_find(&rooms, walls, &error));
        for (size_t i = 0; i < rooms.rooms.count; i += 1 + i / 4) {
            check_room(&rooms, &rooms.rooms.items[i], &geometry, walls);
        }
        rooms_free(&rooms);
        walls_destroy(walls);
    }
}
END_TEST

TEST_MAIN(a_room_is_what_a_flood_reaches)
