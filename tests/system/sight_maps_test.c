/* The daemon on real maps, against the fields of view that the same config gives. */
#include "base/random.h"
#include "formats/config.h"
#include "sight/field.h"
#include "sight/layout.h"
#include "system/keep.h"
#include "system/watcher.h"

enum {
    RADIUS = 14,
    CHARACTERS = 10,
};

static const char *const maps[] = {
    "movingai/arena.map",
    "movingai/brc202d.map",
    "movingai/den312d.map",
    "movingai/den520d.map",
    "movingai/divideandconquer.map",
    "movingai/TheFrozenSea.map",
    "tiled-manaworld/001-1.tmx",
    "tiled-manaworld/007-2.tmx",
    "tiled-manaworld/009-1.tmx",
    "tiled-workadventure/conference.tmj",
    "tiled-workadventure/office.tmj",
    "uvtt-mbround18/Ground-Floor-North-Rooms.dd2vtt",
    "uvtt-mbround18/headmasters-quarters.dd2vtt",
    "uvtt-mbround18/the-litch-and-his-tomb.dd2vtt",
};

static struct cell_set look(const struct scene_plan *plan, struct cell from, float radius)
{
    struct cell_set seen = {0};
    const struct surroundings around = {&plan->geometry, .walls = plan->rules.layout->walls[0]};
    const struct eye eye = {from, .reach_squared = field_reach_squared(&plan->geometry, radius)};
    ck_assert(field_look(&seen, &around, eye) == FOG_OK);
    return seen;
}

/* An open cell, within 12 of `near` if there is one. */
static struct cell pick(const struct scene_plan *plan, const struct cell *near,
                        struct random *random)
{
    const struct geometry *geometry = &plan->geometry;
    for (;;) {
        const struct cell cell = near ? (struct cell){near->x + random_below(random, 25) - 12,
                                                      near->z + random_below(random, 25) - 12}
                                      : (struct cell){random_below(random, geometry->cells_x),
                                                      random_below(random, geometry->cells_z)};
        if (cell.x < geometry->cells_x && cell.z < geometry->cells_z &&
            !walls_have(plan->rules.layout->walls[0], WALL_SOLID, cell)) {
            return cell;
        }
    }
}

static void check_character(struct stage *stage, const struct scene_plan *plan,
                            const struct cell *cells, int own)
{
    struct cell_set seen = look(plan, cells[own], RADIUS);
    struct watcher watcher = watcher_open(
        stage->admin, (Fog__Watch){.scene = (char *)plan->name, .character = own + 10});
    const char *expected = "";
    for (int i = 0; i < CHARACTERS; i++) {
        if (i != own && cell_set_has(&seen, cells[i])) {
            expected = test_format("%s%s%d>%d", expected, expected[0] ? " " : "", own + 10, i + 10);
        }
    }
    ck_assert_str_eq(sightings(&watcher), expected);
    PEER_SEND(stage->admin, Unwatch, unwatch, UNWATCH, .id = 1);

    struct buffer fog = walked_cells(stage->admin, own + 10, plan->name);
    size_t wrong = 0;
    for (uint32_t i = 0; i < fog.size; i++) {
        const struct cell cell = {i % watcher.cells_x, i / watcher.cells_x};
        const int dx = (int)cell.x - (int)cells[own].x;
        const int dz = (int)cell.z - (int)cells[own].z;
        const bool is_seen = cell_set_has(&seen, cell);
        wrong += (fog.data[i] < 255) != (is_seen && dx * dx + dz * dz < RADIUS * RADIUS);
        wrong +=
            MAX_OF(abs(dx), abs(dz)) <= RADIUS + 1 && sees(&watcher, cell.x, cell.z) != is_seen;
    }
    ck_assert_msg(wrong == 0, "%s: %zu cells are wrong", plan->name, wrong);
    buffer_free(&fog);
    cell_set_free(&seen);
}

/* Of two who stand either side of a shut door, each sees the other just while it is open. */
static size_t check_doors(struct stage *stage, const struct scene_plan *plan)
{
    const struct layout *layout = plan->rules.layout;
    struct watcher all = WATCH(&stage->daemon, (char *)plan->name, 1);
    for (size_t i = 0; i < layout->doors.count; i++) {
        struct door *door = &layout->doors.items[i];
        const struct wall_piece piece = door->pieces.items[door->pieces.count / 2];
        const int x = (int)piece.cell.x;
        const int z = (int)piece.cell.z;
        const int step_x = piece.kind == WALL_LOW_X;
        stand(stage->source, plan->name, 1, 1, x, z);
        stand(stage->source, plan->name, 1, 2, x - step_x, z - !step_x);
        SET_DOOR(stage->source, (char *)plan->name, 1, door->id, true);
        AWAIT_SIGHTINGS(&all, "1>2 2>1");
        SET_DOOR(stage->source, (char *)plan->name, 1, door->id, false);
        AWAIT_SIGHTINGS(&all, "");
        peer_await_acks(stage->source);
        ck_assert_int_eq(stage_fog(stage, 2, plan->name, (float)x + 0.5F, (float)z + 0.5F), 0);
        peer_leave(stage->source, 1);
        peer_leave(stage->source, 2);
    }
    peer_await_acks(stage->source);
    return layout->doors.count;
}

START_TEST(maps_views_sightings_and_doors_hold_on_real_maps)
{
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const char *path = test_outside_data(test_format("maps/%s", maps[i]));
        if (path == NULL) {
            return;
        }
        char *full = realpath(path, NULL);
        text = test_format("%s[scene %s]\nwalls = %s\ncell_size = 1\nsight_radius = %d\n", text,
                           strchr(maps[i], '/') + 1, full, RADIUS);
        free(full);
    }
    struct stage stage = stage_open(text, ONLINE);
    struct fog_error error;
    struct config config;
    ASSERT_OK(config_load(&config, stage.daemon.config_path, &error));
    struct random random = {6};
    size_t doors = 0;
    for (size_t map = 0; map < config.scenes.count; map++) {
        const struct scene_plan *plan = &config.scenes.items[map];
        struct cell cells[CHARACTERS];
        for (int i = 0; i < CHARACTERS; i++) {
            cells[i] = pick(plan, i ? &cells[0] : NULL, &random);
            stand(stage.source, plan->name, 0, i + 10, (int)cells[i].x, (int)cells[i].z);
        }
        peer_await_acks(stage.source);
        for (int i = 0; i < CHARACTERS; i += 3) {
            check_character(&stage, plan, cells, i);
        }
        doors += check_doors(&stage, plan);
    }
    ck_assert_uint_eq(doors, 11);
    config_free(&config);
    stage_close(&stage);
}
END_TEST

TEST_MAIN(maps_views_sightings_and_doors_hold_on_real_maps)
