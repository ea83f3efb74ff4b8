#include <math.h>

#include "demo/island.h"
#include "demo/noise.h"

static const float CELL_METRES = (float)ISLAND_METRES / ISLAND_CELLS;

/* Where each would like to be. It settles on the ground nearby that best fits its height. */
static const struct place WISHES[ISLAND_PLACES] = {
    {"harbour", "Gannet Harbour", "village", {560, 350}, 4, 25, 0},
    {"cross", "Pedlar's Cross", "village", {350, 470}, 12, 25, 0},
    {"mill", "Tern Mill", "farm", {300, 330}, 10, 50, 1},
    {"light", "Westerly Light", "tower", {110, 400}, 6, 100, 2},
    {"stones", "The Nine Sisters", "stones", {270, 620}, 25, 100, 1},
    {"beacon", "Raven Beacon", "tower", {500, 650}, 150, 250, 4},
    {"abbey", "Drowned Abbey", "ruin", {780, 260}, 4, 150, 0},
    {"fold", "Shepherd's Fold", "farm", {720, 500}, 20, 50, 0},
    {"gate", "Undercroft Gate", "ruin", {730, 690}, 45, 150, 7},
    {"watch", "East Watch", "tower", {900, 620}, 10, 100, 7},
    {"cove", "Smugglers' Cove", "village", {420, 860}, 4, 200, 4},
    {"barrow", "King's Barrow", "stones", {340, 170}, 8, 150, 2},
};

float relief_at(const struct relief *relief, struct point at)
{
    const float last = ISLAND_CELLS - 0.001F;
    const float x = at.x < 0 ? 0 : at.x > last * CELL_METRES ? last : at.x / CELL_METRES;
    const float z = at.z < 0 ? 0 : at.z > last * CELL_METRES ? last : at.z / CELL_METRES;
    const int i = (int)x;
    const int j = (int)z;
    return mix(mix(relief->at[j][i], relief->at[j][i + 1], x - (float)i),
               mix(relief->at[j + 1][i], relief->at[j + 1][i + 1], x - (float)i), z - (float)j);
}

struct point relief_slope(const struct relief *relief, struct point at)
{
    const float east = relief_at(relief, (struct point){at.x + 1, at.z});
    const float west = relief_at(relief, (struct point){at.x - 1, at.z});
    const float north = relief_at(relief, (struct point){at.x, at.z + 1});
    const float south = relief_at(relief, (struct point){at.x, at.z - 1});
    return (struct point){(east - west) / 2, (north - south) / 2};
}

float relief_steepness(const struct relief *relief, struct point at)
{
    return metres_between((struct point){0, 0}, relief_slope(relief, at));
}

static float mound(struct point at, float x, float z, float radius)
{
    return ease(radius, 0, metres_between(at, (struct point){x, z}));
}

/* A horseshoe round a bay, with its mountains to the north. Noise bends it out of recognition. */
static float height_at(uint32_t seed, struct point at)
{
    const struct point bent = {at.x + 55 * noise_clouds(seed, at.x / 260, at.z / 260, 3),
                               at.z + 55 * noise_clouds(seed + 1, at.x / 260, at.z / 260, 3)};
    const float land = mound(bent, 500, 580, 520) + 0.55F * mound(bent, 230, 400, 250) +
                       0.6F * mound(bent, 800, 600, 230) + 0.6F * mound(bent, 790, 280, 220) +
                       0.55F * mound(bent, 340, 190, 180) - 0.75F * mound(bent, 570, 260, 170) +
                       0.13F * noise_clouds(seed + 2, at.x / 110, at.z / 110, 5) - 0.24F -
                       0.5F * ease(430, 540, fmaxf(fabsf(at.x - 512), fabsf(at.z - 512)));
    const float range = 26 + 85 * mound(bent, 510, 670, 270) + 45 * mound(bent, 760, 650, 190);
    const float ridges = noise_ridges(seed + 3, bent.x / 210, bent.z / 210, 6);
    return 22 * land + ease(0, 0.45F, land) * range * ridges;
}

static struct place settle(const struct relief *ground, struct place wish)
{
    struct place best = wish;
    float least = INFINITY;
    for (int z = 0; z < ISLAND_METRES; z += 4) {
        for (int x = 0; x < ISLAND_METRES; x += 4) {
            const struct point at = {(float)x, (float)z};
            const float height = relief_at(ground, at);
            const float misfit = metres_between(at, wish.at) / 6 + fabsf(height - wish.height);
            if (height > 3 && misfit < least &&
                misfit + 25 * relief_steepness(ground, at) < least) {
                least = misfit + 25 * relief_steepness(ground, at);
                best.at = at;
                best.height = height;
            }
        }
    }
    return best;
}

void island_raise(struct island *island, uint32_t seed)
{
    island->seed = seed;
    for (int j = 0; j <= ISLAND_CELLS; j++) {
        for (int i = 0; i <= ISLAND_CELLS; i++) {
            island->ground.at[j][i] =
                height_at(seed, (struct point){(float)i * CELL_METRES, (float)j * CELL_METRES});
        }
    }
    for (int i = 0; i < ISLAND_PLACES; i++) {
        island->places[i] = settle(&island->ground, WISHES[i]);
    }
}
