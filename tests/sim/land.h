/* The small world that is simulated, as plain facts from which the model and the config are made.
 */
#ifndef FOG_SIM_LAND_H
#define FOG_SIM_LAND_H

#include <stdbool.h>
#include <stdint.h>

enum {
    FIELD, /* Open, wider than a block, with two floors, a landmark and milestones. */
    CRYPT, /* Walled, with doors. */
    SCENES,
};

enum {
    SHEETS = 3, /* A sheet is one floor of one scene. */
    CRYPT_SHEET = 2,
    CRYPT_X = 20,
    CRYPT_Z = 11,
    MOST_CELLS = 72 * 18,
    DOORS = 2,
    INSTANCES = 2,
    TIERS = 5,
    MILESTONES = 2,
};

/* Owners of maps are counted from 0: the characters, then the groups. */
enum {
    CHARACTERS = 6,
    IDLER = CHARACTERS - 1, /* Is given ground, and never takes a step. */
    GROUPS = 2,
    OWNERS = CHARACTERS + GROUPS,
    SOURCES = 2,
};

/* In metres, seconds and XP. */
enum {
    UPPER_FLOOR_Y = 10,
    CEILING_Y = 50,
    MAX_SPEED = 20,
    MAX_GAP = 5,
    MAX_STEP = 40,
    WELL_X = 81, /* The landmark, on the field's ground floor. */
    WELL_Z = 13,
    WELL_XP = 35,
    WELL_FIRST_XP = 50,
};

static const struct sheet {
    const char *name;
    int scene;
    uint32_t floor;
    float min_x;
    float min_z;
    float cell;
    int cells_x;
    int cells_z;
} sheets[SHEETS] = {
    {"field", FIELD, 0, -100, -20, 4, 72, 18},
    {"field", FIELD, 1, -100, -20, 4, 72, 18},
    {"crypt", CRYPT, 0, 0, 0, 4, CRYPT_X, CRYPT_Z},
};

/* The doors are a and b, and start shut. */
static const char crypt_plan[CRYPT_Z][CRYPT_X + 1] = {
    "......#......#......", /**/
    "......#......#......", /**/
    "..#...#......#..##..", /**/
    "......a......#......", /**/
    "......#..#...#......", /**/
    "......#......b......", /**/
    "###.###......#......", /**/
    "......#......#...#..", /**/
    "......####.###......", /**/
    "....................", /**/
    "...#................",
};

static const char *const door_ids[DOORS] = {"a", "b"};
static const int64_t tier_xp[TIERS] = {0, 60, 150, 300, 600};
static const uint32_t milestone_percents[MILESTONES] = {5, 12};
static const int64_t milestone_xp[MILESTONES] = {20, 45};

/* The rules that a reload changes. */
struct terms {
    double award_area;
    int64_t award_xp;
    float tier_radius[TIERS];
};

/* The id that the game knows a character or group by. */
static inline int64_t owner_id(int owner)
{
    return owner < CHARACTERS ? owner + 1 : owner - CHARACTERS + 1;
}

#endif
