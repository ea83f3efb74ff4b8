#include "demo/island.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "demo/island_picture.h"
#include "demo/output.h"
#include "demo/tours.h"

enum {
    CORNERS = ISLAND_CELLS + 1,
    WHITE_METRES = 200
};

/* Each is a circle about one of the places, though not centred on it. */
static const struct region {
    const char *id, *name;
    int place;
    float north, radius;
} REGIONS[] = {
    {"fells", "The Raven Fells", 5, 45, 130},
    {"marsh", "Abbey Marsh", 6, 50, 110},
    {"downs", "Tern Downs", 2, 55, 120},
};

static void write_ground(const struct relief *ground)
{
    uint16_t *levels = must_allocate((size_t)CORNERS * CORNERS, sizeof *levels);
    uint8_t *is_land = must_allocate((size_t)CORNERS * CORNERS, 1);
    for (int i = 0; i < CORNERS * CORNERS; i++) {
        const float height = ground->at[i / CORNERS][i % CORNERS];
        levels[i] = (uint16_t)(fmaxf(height, 0) / WHITE_METRES * UINT16_MAX);
        is_land[i] = height > 0 ? UINT8_MAX : 0;
    }
    output_png("island-terrain.png", CORNERS, CORNERS, PNG_FORMAT_LINEAR_Y, levels);
    output_png("island-land.png", CORNERS, CORNERS, PNG_FORMAT_GRAY, is_land);
    free(levels);
    free(is_land);
}

static void write_landmarks(const struct island *island, const char *name)
{
    FILE *file = output_open(name);
    fputs("id,name,kind,x,z,radius,xp,milestones\n", file);
    for (int i = 0; i < ISLAND_PLACES; i++) {
        const struct place *place = &island->places[i];
        fprintf(file, "%s,%s,%s,%g,%g,,%d,\n", place->id, place->name, place->kind, place->at.x,
                place->at.z, place->xp);
    }
    for (size_t i = 0; i < COUNT_OF(REGIONS); i++) {
        const struct region *region = &REGIONS[i];
        const struct point at = island->places[region->place].at;
        fprintf(file, "%s,%s,region,%g,%g,%g,50,\"50:200, 90:500\"\n", region->id, region->name,
                at.x, at.z + region->north, region->radius);
    }
    output_close(file, name);
}

static void write_config(FILE *config)
{
    fprintf(config,
            "[scene Island]\n"
            "width = %d\n"
            "depth = %d\n"
            "cell_size = %d\n"
            "image = island.png\n"
            "terrain = island-terrain.png\n"
            "terrain_heights = 0, %d\n"
            "terrain_flip = yes\n"
            "eye_height = 3\n"
            "explorable = island-land.png   # not the sea\n"
            "landmarks = island-landmarks.csv\n"
            "milestones = 25:250, 50:500, 90:2000\n"
            "first_xp = 100\n"
            "ambient_light = 0.55\n"
            "sun_light = 0.6\n"
            "sun_azimuth = %d\n"
            "sun_elevation = %d\n"
            "sun_colour = #ffd9a0\n"
            "fog_density = 0.03   # mist in the lowlands\n"
            "fog_base_height = 3\n"
            "fog_falloff = 0.15\n\n",
            ISLAND_METRES, ISLAND_METRES, ISLAND_METRES / ISLAND_CELLS, WHITE_METRES,
            ISLAND_SUN_AZIMUTH, ISLAND_SUN_ELEVATION);
}

void island_write(uint32_t seed, FILE *config)
{
    struct island *island = must_allocate(1, sizeof *island);
    struct ways *ways = must_allocate(1, sizeof *ways);
    island_raise(island, seed);
    ways_find(ways, island);

    write_config(config);
    write_ground(&island->ground);
    write_landmarks(island, "island-landmarks.csv");
    island_picture_write(island, ways, "island.png");
    tours_write(ways, seed, "island-past.csv", "island-future.csv");
    free(ways);
    free(island);
}
