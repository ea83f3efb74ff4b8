#include "render/minimap.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/test.h"

enum {
    SIDE = 12,
    CELLS = SIDE * SIDE,
    MOST_PIXELS = 200 * 200,
};

struct ground {
    uint8_t fog[CELLS];
    uint8_t visible[CELLS];
    uint8_t walls[CELLS];
    uint8_t height[CELLS * 2];
    uint8_t light[CELLS * 3];
    uint8_t glow[CELLS * 3];
    uint8_t haze[CELLS * 4];
    bool has_terrain;
};

struct picture {
    struct pixel pixels[MOST_PIXELS];
    uint8_t marks[MOST_PIXELS];
};

static const struct pixel black = {0, 0, 0, 255};
static const struct pixel white = {255, 255, 255, 255};
static const struct pixel warm[] = {{60, 20, 0, 255}, {255, 200, 100, 255}};
static const struct pixel cold[] = {{0, 20, 60, 255}, {100, 150, 220, 255}};
static const struct extent whole = {0, 0, SIDE, SIDE};

static bool same(struct pixel a, struct pixel b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static struct minimap make_minimap(struct extent extent, double scale)
{
    struct fog_error error;
    struct geometry geometry = {.width = SIDE, .depth = SIDE, .cell_size = 1};
    struct minimap minimap = {
        .visible = {2, {oklab_from_pixel(warm[0]), oklab_from_pixel(warm[1])}},
        .explored = {2, {oklab_from_pixel(cold[0]), oklab_from_pixel(cold[1])}},
        .character = oklab_from_pixel(white)};
    ASSERT_OK(geometry_complete(&geometry, &error));
    ASSERT_OK(frame_make(&minimap.frame, &geometry, extent, scale, &error));
    return minimap;
}

static struct ground plain_ground(uint8_t fog)
{
    struct ground ground = {0};
    memset(ground.fog, fog, sizeof ground.fog);
    memset(ground.light, 255, sizeof ground.light);
    return ground;
}

static const uint8_t *cut(const uint8_t *plane, size_t size, struct cell_rect cells, uint8_t *part)
{
    for (size_t z = 0; z < cells.depth; z++) {
        memcpy(&part[z * cells.width * size], &plane[((cells.z + z) * SIDE + cells.x) * size],
               cells.width * size);
    }
    return part;
}

static void draw_tile(const struct minimap *minimap, const struct ground *ground,
                      struct pixel_rect tile, const struct minimap_band *band)
{
    const struct cell_rect cells = frame_cells(&minimap->frame, tile, MINIMAP_MARGIN);
    struct ground part;
    const struct minimap_planes planes = {
        .cells = cells,
        .fog = cut(ground->fog, 1, cells, part.fog),
        .visible = cut(ground->visible, 1, cells, part.visible),
        .walls = cut(ground->walls, 1, cells, part.walls),
        .height = ground->has_terrain ? cut(ground->height, 2, cells, part.height) : NULL,
        .light = cut(ground->light, 3, cells, part.light),
        .glow = cut(ground->glow, 3, cells, part.glow),
        .haze = cut(ground->haze, 4, cells, part.haze),
        .level_size = 1.0F / 4096};
    ck_assert_int_eq(minimap_draw(minimap, &planes, tile, band), FOG_OK);
}

static void draw_in_tiles(const struct minimap *minimap, const struct ground *ground, uint32_t side,
                          struct picture *picture)
{
    const struct picture_frame *frame = &minimap->frame;
    memset(picture, 0, sizeof *picture);
    for (uint32_t row = 0; row < frame->height; row += side) {
        const struct minimap_band band = {row, MIN_OF(side, frame->height - row),
                                          &picture->pixels[row * frame->width],
                                          &picture->marks[row * frame->width]};
        minimap_clear(minimap, &band);
        for (uint32_t column = 0; column < frame->width; column += side) {
            const uint32_t width = MIN_OF(side, frame->width - column);
            const struct pixel_rect tile =
                frame_clip(frame, (struct pixel_rect){column, row, width, band.rows});
            if (tile.width > 0) {
                draw_tile(minimap, ground, tile, &band);
            }
        }
        minimap_draw_dots(minimap, &band);
    }
}

/* Lasts until the next call. */
static const struct picture *draw(const struct minimap *minimap, const struct ground *ground)
{
    static struct picture picture;
    draw_in_tiles(minimap, ground, 200, &picture);
    return &picture;
}

/* For the whole scene at 10 pixels a cell. */
static struct pixel pixel_at(const struct picture *picture, double x, double z)
{
    return picture->pixels[(SIDE * 10 - 1 - (int)(z * 10)) * SIDE * 10 + (int)(x * 10)];
}

static void scramble(struct random *random, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)random_next(random);
    }
}

static struct ground random_ground(struct random *random)
{
    struct ground ground = {.has_terrain = true};
    scramble(random, ground.height, sizeof ground.height);
    scramble(random, ground.light, sizeof ground.light);
    scramble(random, ground.glow, sizeof ground.glow);
    scramble(random, ground.haze, sizeof ground.haze);
    for (size_t i = 0; i < CELLS; i++) {
        ground.fog[i] = random_below(random, 5) < 2 ? 255 : (uint8_t)random_below(random, 200);
        ground.visible[i] = random_below(random, 2) ? 255 : 0;
        const uint64_t bits = random_next(random);
        ground.walls[i] = (uint8_t)(bits & bits >> 3 & 7);
    }
    return ground;
}

static struct minimap random_minimap(struct random *random)
{
    const struct extent extent = {random_between(random, -2, 3), random_between(random, -2, 3),
                                  random_between(random, 8, 14), random_between(random, 8, 14)};
    struct minimap minimap = make_minimap(extent, random_between(random, 1, 7));
    minimap.is_dithered = random_below(random, 4) == 0;
    return minimap;
}

START_TEST(no_pixel_of_an_unexplored_cell_is_lit)
{
    struct random random = {1};
    for (int round = 0; round < 150; round++) {
        const struct minimap minimap = random_minimap(&random);
        const struct ground ground = random_ground(&random);
        const struct picture *picture = draw(&minimap, &ground);
        const struct picture_frame *frame = &minimap.frame;
        size_t lit[2] = {0};
        for (uint32_t i = 0; i < frame->width * frame->height; i++) {
            const uint32_t from_bottom = frame->height - 1 - i / frame->width;
            const int x = (int)floor(frame->x + (i % frame->width + 0.5) / frame->scale);
            const int z = (int)floor(frame->z + (from_bottom + 0.5) / frame->scale);
            const bool is_explored =
                x >= 0 && x < SIDE && z >= 0 && z < SIDE && ground.fog[z * SIDE + x] != 255;
            lit[is_explored] += !same(picture->pixels[i], black);
        }
        ck_assert_uint_eq(lit[false], 0);
        ck_assert_uint_gt(lit[true], 0);
    }
}
END_TEST

START_TEST(what_unexplored_cells_hold_changes_nothing)
{
    struct random random = {2};
    static struct picture before;
    for (int round = 0; round < 150; round++) {
        const struct minimap minimap = random_minimap(&random);
        struct ground ground = random_ground(&random);
        memset(ground.haze, 0, sizeof ground.haze);
        before = *draw(&minimap, &ground);
        for (size_t i = 0; i < CELLS; i++) {
            if (ground.fog[i] == 255) {
                const uint32_t hidden =
                    MINIMAP_SOLID |
                    (i % SIDE > 0 && ground.fog[i - 1] == 255 ? MINIMAP_WALL_LOW_X : 0) |
                    (i >= SIDE && ground.fog[i - SIDE] == 255 ? MINIMAP_WALL_LOW_Z : 0);
                ground.walls[i] ^= (uint8_t)(random_next(&random) & hidden);
                scramble(&random, &ground.visible[i], 1);
                scramble(&random, &ground.height[2 * i], 2);
                scramble(&random, &ground.light[3 * i], 3);
            }
        }
        ck_assert(memcmp(draw(&minimap, &ground), &before, sizeof before) == 0);
    }
}
END_TEST

/* The walls part the cells of least X from the rest: thin, solid, or solid and corner to corner. */
START_TEST(view_light_and_smoke_stay_on_their_side_of_a_wall)
{
    struct random random = {3};
    static struct picture before;
    const struct minimap minimap = make_minimap(whole, 10);
    for (int kind = 0; kind < 3; kind++) {
        struct ground ground = plain_ground(0);
        struct ground busy = random_ground(&random);
        for (int z = 0; z < SIDE; z++) {
            ground.walls[z * SIDE + (kind == 2 ? z : 6)] =
                kind ? MINIMAP_SOLID : MINIMAP_WALL_LOW_X;
        }
        before = *draw(&minimap, &ground);
        for (int i = 0; i < CELLS; i++) {
            if (i % SIDE < (kind == 2 ? i / SIDE : 6)) {
                ground.visible[i] = 255;
                memcpy(&ground.light[3 * i], &busy.light[3 * i], 3);
                memcpy(&ground.haze[4 * i], &busy.haze[4 * i], 4);
            }
        }
        const struct picture *after = draw(&minimap, &ground);
        size_t changed[2] = {0};
        for (int i = 0; i < CELLS * 100; i++) {
            const int z = SIDE - 1 - i / (SIDE * 100);
            changed[i % (SIDE * 10) / 10 < (kind == 2 ? z : 6)] +=
                !same(after->pixels[i], before.pixels[i]);
        }
        ck_assert_uint_eq(changed[false], 0);
        ck_assert_uint_gt(changed[true], 6000);
    }
}
END_TEST

START_TEST(tiles_meet_without_seams)
{
    struct random random = {4};
    static struct picture tiled;
    for (int round = 0; round < 40; round++) {
        struct minimap minimap = random_minimap(&random);
        minimap.dots[minimap.dot_count++] = (struct minimap_dot){5.3, 6.1};
        const struct ground ground = random_ground(&random);
        draw_in_tiles(&minimap, &ground, 5 + random_below(&random, 12), &tiled);
        ck_assert(memcmp(draw(&minimap, &ground), &tiled, sizeof tiled) == 0);
    }
}
END_TEST

START_TEST(a_cell_is_centred_on_its_place_at_any_scale_and_crop)
{
    struct random random = {5};
    struct ground ground = plain_ground(255);
    ground.fog[7 * SIDE + 4] = 0;
    for (int round = 0; round < 60; round++) {
        const bool is_aligned = round < 12;
        const struct extent crop = {random_between(&random, -1, 3), random_between(&random, 0, 6),
                                    9, 9};
        const struct minimap minimap = is_aligned
                                           ? make_minimap(whole, round + 1)
                                           : make_minimap(crop, random_between(&random, 6, 16));
        const struct picture_frame *frame = &minimap.frame;
        const struct picture *picture = draw(&minimap, &ground);
        double total = 0;
        double x = 0;
        double z = 0;
        for (uint32_t i = 0; i < frame->width * frame->height; i++) {
            const uint32_t row = i / frame->width;
            total += picture->pixels[i].blue;
            x += picture->pixels[i].blue * (i % frame->width + 0.5);
            z += picture->pixels[i].blue * (frame->height - row - 0.5);
        }
        const double slack = is_aligned ? 1e-6 : 0.02;
        ck_assert_double_eq_tol((is_aligned ? 0 : crop.x) + x / total / frame->scale, 4.5, slack);
        ck_assert_double_eq_tol((is_aligned ? 0 : crop.z) + z / total / frame->scale, 7.5, slack);
    }
}
END_TEST

START_TEST(each_state_has_its_colour_and_edges_are_soft)
{
    struct minimap minimap = make_minimap(whole, 10);
    minimap.dots[minimap.dot_count++] = (struct minimap_dot){1.5, 9.5};
    struct ground ground = plain_ground(0);
    for (int i = 0; i < CELLS; i++) {
        ground.visible[i] = i % SIDE < 4 ? 255 : 0;
        ground.fog[i] = i % SIDE < 9 ? 0 : 255;
    }
    const struct picture *picture = draw(&minimap, &ground);
    ck_assert(same(pixel_at(picture, 1.5, 2),
                   oklab_to_pixel(oklab_along(minimap.visible.stops, 2, 0.625F))));
    ck_assert(same(pixel_at(picture, 6.5, 2),
                   oklab_to_pixel(oklab_along(minimap.explored.stops, 2, 0.5F))));
    ck_assert(same(pixel_at(picture, 9.05, 2), black));
    ck_assert(same(pixel_at(picture, 1.55, 9.55), white));
    ck_assert(same(pixel_at(picture, 1.45, 9.45), white));
    for (int i = 1; i < SIDE * 10; i++) {
        const struct pixel *pixel = &picture->pixels[100 * SIDE * 10 + i];
        ck_assert_int_le(abs(pixel->red - pixel[-1].red), 16);
        ck_assert_int_le(abs(pixel->blue - pixel[-1].blue), 28);
    }
}
END_TEST

START_TEST(weather_shows_in_view_and_where_it_ends_the_view)
{
    const struct minimap minimap = make_minimap(whole, 10);
    struct ground ground = plain_ground(0);
    for (int i = 0; i < CELLS; i++) {
        ground.visible[i] = i % SIDE < 6 ? 255 : 0;
    }
    static struct picture clear;
    clear = *draw(&minimap, &ground);
    for (int i = 0; i < CELLS; i++) {
        memcpy(&ground.haze[4 * i], (uint8_t[]){140, 140, 140, i % SIDE >= 6 ? 255 : 0}, 4);
        memcpy(&ground.glow[3 * i], (uint8_t[]){i / SIDE >= 6 ? 255 : 0, 0, 0}, 3);
        memset(&ground.light[3 * i], i % SIDE < 2 ? 40 : 255, 3);
    }
    const struct picture *picture = draw(&minimap, &ground);
    const struct pixel smoke = pixel_at(picture, 6.5, 2);
    const struct pixel glowing = pixel_at(picture, 6.5, 9);
    ck_assert_int_le(abs(smoke.red - smoke.blue), 6);
    ck_assert_int_gt(glowing.red, glowing.blue + 60);
    ck_assert_int_lt(pixel_at(picture, 0.5, 2).red, pixel_at(&clear, 0.5, 2).red - 20);
    ck_assert(same(pixel_at(picture, 3.5, 2), pixel_at(&clear, 3.5, 2)));
    ck_assert(same(pixel_at(picture, 9.5, 9), pixel_at(&clear, 9.5, 9)));
}
END_TEST

START_TEST(a_thin_wall_shows_at_every_scale)
{
    struct ground ground = plain_ground(255);
    for (int i = 0; i < CELLS; i++) {
        ground.fog[i] = i % SIDE < 7 ? 0 : 255;
        ground.walls[i] = i % SIDE == 7 ? MINIMAP_WALL_LOW_X : 0;
    }
    for (int tenths = 10; tenths < 50; tenths++) {
        const struct minimap minimap = make_minimap(whole, tenths / 10.0 + 0.003);
        const struct picture *picture = draw(&minimap, &ground);
        const int last = (int)ceil(7 * minimap.frame.scale - 0.5) - 1;
        ck_assert_int_eq(picture->marks[last], MARK_WALL);
        ck_assert_int_gt(picture->pixels[last].blue, picture->pixels[0].blue + 30);
    }
}
END_TEST

START_TEST(a_slope_that_faces_the_top_left_is_the_lighter)
{
    const struct minimap minimap = make_minimap(whole, 10);
    struct ground ground = plain_ground(0);
    ground.has_terrain = true;
    for (int i = 0; i < CELLS; i++) {
        ground.height[2 * i + 1] = (uint8_t)(128 - 4 * abs(i % SIDE - 6) - 4 * abs(i / SIDE - 6));
    }
    const struct picture *picture = draw(&minimap, &ground);
    ck_assert_int_gt(pixel_at(picture, 3.5, 9.5).blue, pixel_at(picture, 3.5, 3.5).blue + 10);
    ck_assert_int_gt(pixel_at(picture, 3.5, 3.5).blue, pixel_at(picture, 9.5, 3.5).blue + 10);
}
END_TEST

START_TEST(dither_spreads_the_palettes_own_colours_evenly)
{
    struct minimap minimap = make_minimap(whole, 10);
    minimap.is_dithered = true;
    struct ground ground = plain_ground(0);
    const struct picture *picture = draw(&minimap, &ground);
    int light[4] = {0};
    for (int i = 0; i < 64; i++) {
        const struct pixel *pixel = &picture->pixels[i / 8 * SIDE * 10 + i % 8];
        ck_assert(same(*pixel, pixel[8]) && same(*pixel, pixel[8 * SIDE * 10]));
        light[i / 32 * 2 + i % 8 / 4] += same(*pixel, cold[1]);
    }
    /* Plain ground is half way up its ramp. */
    ck_assert(!same(picture->pixels[0], picture->pixels[1]));
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(light[i], 8);
    }

    struct random random = {6};
    ground = random_ground(&random);
    memset(ground.haze, 0, sizeof ground.haze);
    memset(ground.light, 255, sizeof ground.light);
    picture = draw(&minimap, &ground);
    size_t strays = 0;
    for (int i = 0; i < CELLS * 100; i++) {
        const struct pixel pixel = picture->pixels[i];
        strays += !same(pixel, black) && !same(pixel, warm[0]) && !same(pixel, warm[1]) &&
                  !same(pixel, cold[0]) && !same(pixel, cold[1]);
    }
    ck_assert_uint_eq(strays, 0);
}
END_TEST

TEST_MAIN(a_thin_wall_shows_at_every_scale, no_pixel_of_an_unexplored_cell_is_lit,
          what_unexplored_cells_hold_changes_nothing,
          view_light_and_smoke_stay_on_their_side_of_a_wall, tiles_meet_without_seams,
          a_cell_is_centred_on_its_place_at_any_scale_and_crop,
          each_state_has_its_colour_and_edges_are_soft,
          weather_shows_in_view_and_where_it_ends_the_view,
          a_slope_that_faces_the_top_left_is_the_lighter,
          dither_spreads_the_palettes_own_colours_evenly)
