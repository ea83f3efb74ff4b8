/* What [light], [fog], [emitter] and [trigger] sections share: a scene, and places in it. */
#ifndef FOG_FORMATS_CONFIG_FIXTURE_H
#define FOG_FORMATS_CONFIG_FIXTURE_H

#include "formats/config_section.h"
#include "formats/config_start.h"
#include "rules/climate.h"

/* A section on its way into a climate. Each kind's keys fill a struct that begins with this. */
struct placing {
    struct config_draft *draft;
    const struct ini_section *section;
    struct scene_plan *plan;
    char scene[NAME_SIZE];
    struct starts places;
    int64_t floor;          /* -1 if not given. */
    struct fixture fixture; /* Its kind and terms, which every place has. */
};

/* clang-format off */
#define PLACING_KEYS                                                                               \
    {"scene", setting_read_name, offsetof(struct placing, scene), NULL, {0}},                      \
    {"at", setting_read_starts, offsetof(struct placing, places), NULL,                            \
     {MEASURE_METRES, "-1e9", "1e9"}},                                                             \
    {"floor", setting_read_int64, offsetof(struct placing, floor), NULL,                           \
     {MEASURE_COUNT, "0", "1000"}}
/* clang-format on */

/* Every message from here on names the file and the line. */

/* Reads the keys, finds the scene, and refuses a heading that it has already had. */
FOG_MUST_USE enum fog_status placing_read(struct placing *placing, enum fixture_kind kind,
                                          const struct config_key *keys, struct fog_error *error);

bool placing_has(const struct placing *placing, const char *key);

/* Yields `status`. A failure is put down to the key, or with none to the section. */
enum fog_status placing_blame(const struct placing *placing, const char *key,
                              enum fog_status status, struct fog_error *error);

/* Refuses a section without the key. `example` is a value for it. */
FOG_MUST_USE enum fog_status placing_require(const struct placing *placing, const char *key,
                                             const char *example, struct fog_error *error);

/* Refuses a section that has the first key and not the second. */
FOG_MUST_USE enum fog_status placing_pair(const struct placing *placing, const char *key,
                                          const char *needed, struct fog_error *error);

/* Checks and adds one fixture for each place, in order, or just one if there is no place. */
FOG_MUST_USE enum fog_status placing_add_all(const struct placing *placing,
                                             struct fog_error *error);

/* Checks and adds a fixture, whose id gets the suffix. */
FOG_MUST_USE enum fog_status placing_add(const struct placing *placing, struct fixture fixture,
                                         const char *suffix, struct fog_error *error);

/* Makes lights of the map's lamps, but for those that a section replaces. */
FOG_MUST_USE enum fog_status config_add_lamps(struct config_draft *draft, struct scene_plan *plan,
                                              struct fog_error *error);

#endif
