/* A fire as a designer would first set it up, with the layers' own presets. */
#include "formats/wall_file.h"
#include "sight/rooms.h"
#include "unit/weather/effects_rig.h"

/* At the preset's density, smoke this thick ends sight within 3 m. */
static const uint16_t THICK = LAYER_FULL / 3;

static struct emitter fire(bool waits)
{
    return (struct emitter){
        {{layer_key("heat"), 1}, {layer_key("smoke"), 1}}, .radius = 1, .waits = waits};
}

static void expect_smoke_only_in_room(const struct yard *yard, struct cell inside)
{
    struct rooms rooms = {0};
    ck_assert(rooms_find(&rooms, yard->walls, NULL) == FOG_OK);
    for (uint32_t z = 0; z < yard->geometry.cells_z; z++) {
        for (uint32_t x = 0; x < yard->geometry.cells_x; x++) {
            const uint16_t smoke = value_at(yard, SMOKE, x, z);
            MUST(rooms_at(&rooms, (struct cell){x, z}) == rooms_at(&rooms, inside) ? smoke >= THICK
                                                                                   : smoke == 0);
        }
    }
    rooms_free(&rooms);
}

static void burn_room(struct yard *yard, struct cell table, const struct wall_pieces *door,
                      struct cell corridor)
{
    put_emitter(yard, "table", table.x, table.z, fire(true));
    put_trigger(yard, "catches", table.x, table.z,
                (struct trigger){layer_key("heat"), 0.3F, .starts = "table"});
    put_trigger(yard, "doused", table.x, table.z,
                (struct trigger){layer_key("water"), 0.2F, .stops = "table"});
    put_emitter(yard, "torch", table.x, table.z + 2,
                (struct emitter){{{layer_key("heat"), 2}}, .radius = 1, .run_ms = 5000});
    run(yard, 1);
    ck_assert_uint_eq(total_of(yard, SMOKE), 0);
    run(yard, 30 * STEPS_A_SECOND);
    ck_assert(effects_emitter_is_on(yard->effects, "table") &&
              !effects_emitter_is_on(yard->effects, "torch"));
    expect_smoke_only_in_room(yard, table);
    settle(yard);
    expect_smoke_only_in_room(yard, table);

    for (const struct wall_piece *piece = door->items; piece < door->items + door->count; piece++) {
        set_wall(yard, piece->kind, piece->cell.x, piece->cell.z, false);
    }
    run(yard, 30 * STEPS_A_SECOND);
    ck_assert_uint_gt(value_at(yard, SMOKE, corridor.x, corridor.z), LAYER_FULL / 10);

    put_emitter(yard, "bucket", table.x, table.z - 2,
                (struct emitter){{{layer_key("water"), 1}}, .radius = 1, .run_ms = 5000});
    run(yard, 5 * STEPS_A_SECOND);
    ck_assert(!effects_emitter_is_on(yard->effects, "table"));
    settle(yard);
    ck_assert_uint_eq(total_of(yard, HEAT) + total_of(yard, WATER) + total_of(yard, SMOKE), 0);
    ck_assert_uint_eq(state_of(yard, "catches").firings, 1);
}

START_TEST(a_fire_fills_its_room_passes_an_open_door_and_is_put_out)
{
    struct yard *yard = yard_create(32, 12);
    fence(yard, (struct cell_rect){1, 1, 10, 10});
    fence(yard, (struct cell_rect){11, 5, 20, 2});
    struct wall_piece leaf = {{11, 5}, WALL_LOW_X};
    burn_room(yard, (struct cell){6, 6}, &(struct wall_pieces){&leaf, 1, 1}, (struct cell){15, 6});
    yard_destroy(yard);
}
END_TEST

START_TEST(so_does_one_in_the_tomb_of_a_real_map)
{
    const char *path = test_outside_data("maps/uvtt-mbround18/the-litch-and-his-tomb.dd2vtt");
    if (path == NULL) {
        return;
    }
    struct fog_error error;
    struct wall_map map = {0};
    ASSERT_OK(wall_file_read(path, NULL, &map, &error));
    struct yard *yard = yard_create(map.width, map.depth);
    struct layout *layout = layout_create();
    ASSERT_OK(wall_map_place(&map, (struct wall_placement){0}, &yard->geometry, 0, layout, &error));
    walls_destroy(yard->walls);
    yard->walls = walls_fork(layout->walls[0]);
    burn_room(yard, (struct cell){23, 11}, &layout_find_door(layout, "door-1", NULL)->pieces,
              (struct cell){29, 11});
    yard_destroy(yard);
    layout_release(layout);
    wall_map_free(&map);
}
END_TEST

START_TEST(smoke_creeps_far_down_a_corridor)
{
    struct yard *yard = yard_create(64, 2);
    put_emitter(yard, "fire", 0, 0, fire(false));
    settle(yard);
    /* Diffusion against this decay halves it every 7.7 m. */
    ck_assert_double_eq_tol(value_at(yard, SMOKE, 16, 0) / (double)LAYER_FULL, 0.25, 0.04);
    ck_assert_uint_gt(value_at(yard, SMOKE, 32, 0), LAYER_FULL / 100);
    yard_destroy(yard);
}
END_TEST

TEST_MAIN(a_fire_fills_its_room_passes_an_open_door_and_is_put_out,
          so_does_one_in_the_tomb_of_a_real_map, smoke_creeps_far_down_a_corridor)
