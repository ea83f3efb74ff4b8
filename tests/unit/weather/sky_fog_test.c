/* Sight ranges against the closed forms, and smoke against true rays. */
#include "unit/weather/sky_scene.h"
#include "weather/haze.h"

enum {
    SIDE = 301,
    MIDDLE = 150,
};

/* Along the axes and diagonals, the last cell seen is the last within so many metres. */
static void assert_range(struct stage *stage, float y, double metres)
{
    stage_look(stage, MIDDLE, MIDDLE, y, MIDDLE);
    for (int way = 0; way < 9; way++) {
        const int dx = way % 3 - 1;
        const int dz = way / 3 - 1;
        if (dx != 0 || dz != 0) {
            const double step = hypot(dx, dz) * stage->geometry.cell_size;
            ck_assert_int_eq(stage_run(stage, MIDDLE, MIDDLE, dx, dz), (int)(metres / step));
        }
    }
}

START_TEST(uniform_fog_limits_sight_to_three_over_its_density)
{
    static const float densities[] = {0.045F, 0.1F, 0.3F, 1, 1000};
    static const float cell_sizes[] = {0.5F, 1, 4};
    for (size_t i = 0; i < COUNT_OF(densities) * COUNT_OF(cell_sizes); i++) {
        const float density = densities[i % COUNT_OF(densities)];
        struct stage *stage = stage_open(SIDE, cell_sizes[i / COUNT_OF(densities)]);
        stage->air.fog_density = density;
        assert_range(stage, 0, log(20) / density);

        /* A volume and a layer do just the same, and so do all three together. */
        stage->air.fog_density = 0;
        stage_volume(stage, 1, 0, 0, (struct fog_volume){.radius = 1e6F, .density = density});
        assert_range(stage, 0, log(20) / density);
        stage_smoke(stage, geometry_rect(&stage->geometry), 0.5F);
        stage->air.layers[0].density = 2 * density;
        assert_range(stage, 0, log(20) / density / 2);
        stage->air.fog_density = density;
        assert_range(stage, 0, log(20) / density / 3);
        stage_close(stage);
    }
}
END_TEST

START_TEST(height_fog_thins_above_its_base)
{
    struct stage *stage = stage_open(SIDE, 1);
    stage->air.fog_density = 0.2F;
    stage->air.fog_base_height = 10;
    stage->air.fog_falloff = 0.1F;
    static const float heights[] = {-1e30F, 0, 10, 12, 20, 30};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        assert_range(stage, heights[i], log(20) / 0.2 * exp(0.1 * fmax(heights[i] - 10, 0)));
    }
    assert_range(stage, 3e38F, MIDDLE);
    stage_close(stage);
}
END_TEST

static double slope(double x, double z)
{
    (void)z;
    return x / 2;
}

static double marched_density(const struct air *air, double from_y, double to_y)
{
    double sum = 0;
    for (int i = 0; i < 2000; i++) {
        const double y = from_y + (to_y - from_y) * (i + 0.5) / 2000;
        sum += exp(-air->fog_falloff * fmax(y - air->fog_base_height, 0));
    }
    return air->fog_density * sum / 2000;
}

START_TEST(one_sees_farther_up_a_slope_than_down_into_the_fog)
{
    struct stage *stage = stage_open(SIDE, 1);
    stage_shape(stage, slope);
    stage->around.target_height = 2;
    stage->air.fog_density = 0.1F;
    stage->air.fog_falloff = 0.02F;
    for (int base = 60; base <= 85; base += 5) {
        stage->air.fog_base_height = (float)base;
        stage_look(stage, MIDDLE, MIDDLE, 77, MIDDLE);
        int runs[2] = {0};
        for (int side = 0; side < 2; side++) {
            const int way = 2 * side - 1;
            while (marched_density(&stage->air, 77, 77 + way * (runs[side] + 1) / 2.0) *
                       (runs[side] + 1) * hypot(1, 0.5) <=
                   log(20)) {
                runs[side]++;
            }
            ck_assert_int_eq(stage_run(stage, MIDDLE, MIDDLE, way, 0), runs[side]);
        }
        ck_assert_int_ge(runs[1], runs[0] + (base < 80));
    }
    stage_close(stage);
}
END_TEST

START_TEST(the_mean_density_is_right_for_any_ray)
{
    struct random random = {1};
    for (int i = 0; i < 500; i++) {
        const struct air air = {.fog_density = 2, .fog_falloff = random_between(&random, 0, 0.5F)};
        const float from = random_between(&random, -20, 20);
        const float to = i % 2 ? random_between(&random, -20, 20) : nextafterf(from, 100);
        ck_assert_double_eq_tol(haze_mean_density(&air, from, to), marched_density(&air, from, to),
                                1e-4);
    }
    const struct air thick = {.fog_density = 1000, .fog_falloff = 1000};
    ck_assert_float_eq_tol(haze_mean_density(&thick, -3e38F, 3e38F), 500, 0.01F);
    ck_assert_float_eq(haze_mean_density(&thick, 3e38F, 3e38F), 0);
}
END_TEST

START_TEST(distance_fog_hides_where_it_is_95_percent_opaque)
{
    struct stage *stage = stage_open(SIDE, 1);
    stage->air.fog_start = 20;
    assert_range(stage, 0, MIDDLE);
    stage->air.fog_end = 70;
    assert_range(stage, 0, 67.5);
    stage->air.fog_max_opacity = 0.9F;
    assert_range(stage, 0, MIDDLE);
    stage->air.ambient.intensity = 0.2F;
    assert_range(stage, 0, 20 + 50 * 0.75 / 0.9);
    stage->air.fog_start = 90;
    assert_range(stage, 0, 69.99);
    stage_close(stage);
}
END_TEST

START_TEST(dim_light_and_fogs_multiply)
{
    struct stage *stage = stage_open(SIDE, 1);
    stage->air.ambient.intensity = 0.05F;
    assert_range(stage, 0, MIDDLE);
    stage->air.ambient.intensity = 0.25F;
    stage->air.fog_density = 0.02F;
    assert_range(stage, 0, log(5) / 0.02);
    stage->air.fog_end = 100;
    /* The root of 0.25 (1 - x / 100) exp(-0.02 x) = 0.05. */
    assert_range(stage, 0, 47.88);
    stage->air.ambient.intensity = 0.049F;
    ck_assert_uint_eq(stage_look(stage, MIDDLE, MIDDLE, 0, MIDDLE), 0);
    stage_close(stage);
}
END_TEST

START_TEST(thick_smoke_hides_both_ways)
{
    struct stage *stage = stage_open(64, 1);
    stage->air.layers[0].density = 3;
    stage_smoke(stage, (struct cell_rect){30, 30, 5, 5}, 1);
    stage_look(stage, 10, 32, 0, 60);
    ck_assert_int_eq(stage_run(stage, 10, 32, 1, 0), 20);
    ck_assert(!stage_sees(stage, 50, 32) && stage_sees(stage, 50, 50));
    ck_assert_uint_eq(stage_look(stage, 32, 32, 0, 60), 1);

    struct random random = {2};
    for (int i = 0; i < 500; i++) {
        const struct cell a = stage_any_cell(stage, &random);
        const struct cell b = {28 + random_below(&random, 9), 28 + random_below(&random, 9)};
        stage_look(stage, a.x, a.z, 0, 90);
        const bool is_seen = stage_sees(stage, b.x, b.z);
        stage_look(stage, b.x, b.z, 0, 90);
        ck_assert(stage_sees(stage, a.x, a.z) == is_seen);
    }
    stage_close(stage);
}
END_TEST

START_TEST(smoke_behind_a_wall_dims_nothing)
{
    struct stage *stage = stage_open(64, 1);
    stage_build(stage, (struct cell_rect){30, 30, 1, 10}, WALL_LOW_X, true);
    stage_build(stage, (struct cell_rect){40, 30, 1, 10}, WALL_LOW_X, true);
    stage_build(stage, (struct cell_rect){30, 30, 10, 1}, WALL_LOW_Z, true);
    stage_build(stage, (struct cell_rect){30, 40, 10, 1}, WALL_LOW_Z, true);
    const uint64_t in_clear_air = stage_look(stage, 10, 50, 0, 60);
    stage_smoke(stage, (struct cell_rect){30, 30, 10, 10}, 1);
    stage->air.layers[0].density = 10;
    ck_assert_uint_eq(stage_look(stage, 10, 50, 0, 60), in_clear_air);
    stage_close(stage);
}
END_TEST

static double marched_depth(const struct stage *stage, struct cell from, struct cell to)
{
    const double dx = (double)to.x - from.x;
    const double dz = (double)to.z - from.z;
    double sum = 0;
    for (int i = 0; i < 200; i++) {
        const double part = (i + 0.5) / 200;
        sum += layer_value(stage->smoke, (struct cell){(uint32_t)(from.x + 0.5 + dx * part),
                                                       (uint32_t)(from.z + 0.5 + dz * part)});
    }
    return sum / 200 / LAYER_FULL * stage->air.layers[0].density * hypot(dx, dz);
}

START_TEST(plumes_cast_nearly_the_shadows_of_true_rays)
{
    struct random random = {3};
    uint32_t hidden = 0;
    uint32_t wrong = 0;
    for (int round = 0; round < 8; round++) {
        struct stage *stage = stage_open(64, 1);
        stage->air.layers[0].density = 1;
        const struct cell fire = {20 + random_below(&random, 24), 20 + random_below(&random, 24)};
        for (uint32_t i = 0; i < 64 * 64; i++) {
            const struct cell cell = stage_cell(stage, i);
            const float out = hypotf((float)cell.x - (float)fire.x, (float)cell.z - (float)fire.z);
            stage_smoke(stage, (struct cell_rect){cell.x, cell.z, 1, 1}, expf(-out * out / 50));
        }
        const struct cell eye = stage_any_cell(stage, &random);
        stage_look(stage, eye.x, eye.z, 0, 100);
        for (uint32_t i = 0; i < 64 * 64; i++) {
            const bool is_hidden = marched_depth(stage, eye, stage_cell(stage, i)) > log(20);
            hidden += is_hidden;
            wrong += is_hidden == cell_set_has(&stage->seen, stage_cell(stage, i));
        }
        stage_close(stage);
    }
    ck_assert_uint_gt(hidden, 3000);
    ck_assert_uint_lt(wrong, hidden / 20);
}
END_TEST

START_TEST(a_volume_has_a_bottom_and_a_top)
{
    struct stage *stage = stage_open(64, 1);
    stage_volume(
        stage, 1, 20, 0,
        (struct fog_volume){.width = 10, .depth = 64, .density = 1, .bottom = 1, .top = 5});
    static const int runs[] = {53, 12, 53};
    for (int i = 0; i < 3; i++) {
        stage_look(stage, 10, 32, (float)i * 3, 60);
        ck_assert_int_eq(stage_run(stage, 10, 32, 1, 0), runs[i]);
    }
    stage_close(stage);
}
END_TEST

START_TEST(only_what_could_hide_something_hinders)
{
    struct stage *stage = stage_open(SIDE, 1);
    const struct cell_rect rect = {0, 0, 31, 41};
    stage_light(stage, 1, 5, 5, torch(10));
    stage_volume(stage, 2, 100, 100, (struct fog_volume){.radius = 9, .density = 9});
    stage_smoke(stage, rect, 1);
    stage->air.fog_density = 0.059F;
    ck_assert(!sky_hinders(&stage->sky, &stage->around, rect));
    ck_assert(sky_hinders(&stage->sky, &stage->around, (struct cell_rect){99, 99, 2, 2}));
    stage->air.layers[0].density = 0.002F;
    ck_assert(sky_hinders(&stage->sky, &stage->around, rect));

    stage->air = (struct air){.sun.intensity = 0.1F, .sun_elevation = 1};
    ck_assert(!sky_hinders(&stage->sky, &stage->around, rect));
    stage_shape(stage, slope);
    ck_assert(sky_hinders(&stage->sky, &stage->around, rect));
    stage->air.ambient.intensity = 0.1F;
    ck_assert(!sky_hinders(&stage->sky, &stage->around, rect));
    stage_close(stage);
}
END_TEST

TEST_MAIN(uniform_fog_limits_sight_to_three_over_its_density, height_fog_thins_above_its_base,
          one_sees_farther_up_a_slope_than_down_into_the_fog, the_mean_density_is_right_for_any_ray,
          distance_fog_hides_where_it_is_95_percent_opaque, dim_light_and_fogs_multiply,
          thick_smoke_hides_both_ways, smoke_behind_a_wall_dims_nothing,
          plumes_cast_nearly_the_shadows_of_true_rays, a_volume_has_a_bottom_and_a_top,
          only_what_could_hide_something_hinders)
