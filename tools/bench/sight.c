/*
 * Fields of view against libtcod's symmetric shadowcasting, from the same eyes.
 *
 * libtcod gets a window cropped to the radius, filled just beforehand and off the clock, so it is
 * in the cache. fogd reads the whole map's walls. Each eye counts with its best of several passes.
 */
#include <err.h>
#include <glob.h>
#include <libtcod/fov.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "bench/bench.h"
#include "formats/wall_file.h"
#include "sight/field.h"

enum {
    EYES = 500,
    PASSES = 7,
    MADE_SIDE_CELLS = 256,
};

static const uint32_t RADII_CELLS[] = {14, 64};

/* These two look once, and return the seconds that it took. */
static double time_fogd(struct cell_set *seen, const struct surroundings *surroundings,
                        struct eye eye)
{
    const double start = bench_seconds(CLOCK_MONOTONIC);
    if (field_look(seen, surroundings, eye) != FOG_OK) {
        errx(EXIT_FAILURE, "out of memory");
    }
    return bench_seconds(CLOCK_MONOTONIC) - start;
}

static double time_libtcod(struct cell_rect rect, const struct walls *walls, struct eye eye)
{
    TCOD_Map *window = bench_need(TCOD_map_new((int)rect.width, (int)rect.depth));
    for (uint32_t z = 0; z < rect.depth; z++) {
        for (uint32_t x = 0; x < rect.width; x++) {
            window->cells[x + z * rect.width].transparent =
                !walls_have(walls, WALL_SOLID, (struct cell){rect.x + x, rect.z + z});
        }
    }
    const int radius = (int)sqrt(eye.reach_squared);
    const double start = bench_seconds(CLOCK_MONOTONIC);
    if (TCOD_map_compute_fov(window, (int)(eye.cell.x - rect.x), (int)(eye.cell.z - rect.z), radius,
                             true, FOV_SYMMETRIC_SHADOWCAST) < 0) {
        errx(EXIT_FAILURE, "libtcod: %s", TCOD_get_error());
    }
    const double seconds = bench_seconds(CLOCK_MONOTONIC) - start;
    TCOD_map_delete(window);
    return seconds;
}

static struct eye place_eye(struct random *random, const struct surroundings *surroundings,
                            uint32_t radius)
{
    struct eye eye = {.reach_squared = radius * radius};
    do {
        eye.cell.x = random_below(random, surroundings->geometry->cells_x);
        eye.cell.z = random_below(random, surroundings->geometry->cells_z);
    } while (surroundings->walls != NULL && walls_have(surroundings->walls, WALL_SOLID, eye.cell));
    eye.y = surroundings->terrain == NULL ? 0 : terrain_height(surroundings->terrain, eye.cell) + 2;
    return eye;
}

static double mean_us(const double seconds[EYES])
{
    double sum = 0;
    for (int i = 0; i < EYES; i++) {
        sum += seconds[i];
    }
    return sum * 1e6 / EYES;
}

/* libtcod knows only walls, so over terrain fogd is timed alone. */
static void compare_at(const char *name, const struct surroundings *surroundings, uint32_t radius)
{
    const bool has_rival = surroundings->walls != NULL;
    double fogd[EYES];
    double libtcod[EYES];
    struct cell_set seen = {0};
    for (int pass = 0; pass < PASSES; pass++) {
        struct random random = {BENCH_SEED};
        for (int i = 0; i < EYES; i++) {
            const struct eye eye = place_eye(&random, surroundings, radius);
            fogd[i] = fmin(pass == 0 ? INFINITY : fogd[i], time_fogd(&seen, surroundings, eye));
            if (has_rival) {
                libtcod[i] = fmin(pass == 0 ? INFINITY : libtcod[i],
                                  time_libtcod(seen.rect, surroundings->walls, eye));
            }
        }
    }
    cell_set_free(&seen);

    char measure[64];
    char ours[32];
    char theirs[32];
    snprintf(measure, sizeof measure, "Sight, %.20s, radius %u", name, radius);
    snprintf(ours, sizeof ours, "%.2f us", mean_us(fogd));
    if (has_rival) {
        snprintf(theirs, sizeof theirs, "libtcod %.2f us", mean_us(libtcod));
        bench_row(measure, ours, theirs, mean_us(libtcod) / mean_us(fogd));
    } else {
        printf("%-38s %20s\n", measure, ours);
    }
}

static void compare(const char *name, struct surroundings surroundings)
{
    for (size_t i = 0; i < COUNT_OF(RADII_CELLS); i++) {
        compare_at(name, &surroundings, RADII_CELLS[i]);
    }
}

static struct geometry grid_of(uint32_t cells_x, uint32_t cells_z)
{
    struct geometry geometry = {.width = (float)cells_x, .depth = (float)cells_z, .cell_size = 1};
    struct fog_error error;
    if (geometry_complete(&geometry, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    return geometry;
}

static bool has_open_cell(const struct wall_map *map)
{
    for (uint32_t i = 0; i < map->width * map->depth; i++) {
        if (!wall_map_is_solid(map, (struct cell){i % map->width, i / map->width})) {
            return true;
        }
    }
    return false;
}

static void compare_on_file(const char *path)
{
    struct wall_map map = {0};
    struct fog_error error;
    if (wall_file_read(path, NULL, &map, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    if (!has_open_cell(&map)) {
        errx(EXIT_FAILURE, "%s has no open cell to look from; take it out of the folder", path);
    }
    const struct geometry geometry = grid_of(map.width, map.depth);
    struct layout *layout = bench_need(layout_create());
    if (wall_map_place(&map, (struct wall_placement){0}, &geometry, 0, layout, &error) != FOG_OK) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    compare(basename(path),
            (struct surroundings){.geometry = &geometry, .walls = layout->walls[0]});
    layout_release(layout);
    wall_map_free(&map);
}

static void set_rect(struct walls *walls, struct cell_rect rect, bool is_solid)
{
    for (uint32_t z = rect.z; z < rect.z + rect.depth; z++) {
        const struct wall_piece first = {{rect.x, z}, WALL_SOLID};
        if (walls_set_run(walls, first, rect.width, is_solid) != FOG_OK) {
            errx(EXIT_FAILURE, "out of memory");
        }
    }
}

/* Overlapping rooms and corridors, dug out of rock. */
static void compare_on_dungeon(const struct geometry *geometry)
{
    struct walls *walls = bench_need(walls_create(geometry));
    set_rect(walls, geometry_rect(geometry), true);
    struct random random = {BENCH_SEED};
    for (int i = 0; i < 400; i++) {
        struct cell_rect room;
        room.width = i % 3 == 1 ? 2 : 4 + random_below(&random, 24);
        room.depth = i % 3 == 2 ? 2 : 4 + random_below(&random, 24);
        room.x = random_below(&random, geometry->cells_x - room.width);
        room.z = random_below(&random, geometry->cells_z - room.depth);
        set_rect(walls, room, false);
    }
    compare("made-up dungeon", (struct surroundings){.geometry = geometry, .walls = walls});
    walls_destroy(walls);
}

static void compare_on_hills(const struct geometry *geometry)
{
    struct terrain *terrain = bench_need(terrain_create(geometry, 0, 20));
    for (uint32_t z = 0; z < geometry->cells_z; z++) {
        for (uint32_t x = 0; x < geometry->cells_x; x++) {
            terrain->levels[x + z * geometry->cells_x] =
                (uint16_t)(32767 * (1 + sin(x / 9.0) * sin(z / 13.0)));
        }
    }
    compare("made-up hills", (struct surroundings){.geometry = geometry, .terrain = terrain});
    free(terrain);
}

void bench_sight(const struct bench *bench)
{
    (void)bench;
    const struct geometry made = grid_of(MADE_SIDE_CELLS, MADE_SIDE_CELLS);
    const char *folder = getenv("BENCH_MAPS");
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*.map", folder == NULL ? "." : folder);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            compare_on_file(found.gl_pathv[i]);
        }
    } else {
        printf("(Nothing matches %s; set BENCH_MAPS to a folder of Moving AI maps.)\n", pattern);
        compare_on_dungeon(&made);
    }
    globfree(&found);
    printf("(libtcod's times leave out filling its window.)\n");
    compare_on_hills(&made);
}
