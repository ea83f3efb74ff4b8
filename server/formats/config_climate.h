/* A scene's weather: the keys of its own section, and what is settled once the file is read. */
#ifndef FOG_FORMATS_CONFIG_CLIMATE_H
#define FOG_FORMATS_CONFIG_CLIMATE_H

#include "formats/config_section.h"
#include "rules/climate.h"

enum {
    AIR_MOST_SETTINGS = sizeof(struct air) / sizeof(float)
};

/* The values are kept as typed until the scene's floors are known. */
struct climate_recipe {
    struct layer_names layers;
    struct air_setting settings[AIR_MOST_SETTINGS];
    struct typed_value values[AIR_MOST_SETTINGS];
    size_t count;
};

/*
 * Reads the section's `layers`, and writes a key for each setting that the scene then has, and a
 * row of zeros. The keys point into the recipe, which lies at `offset` in the struct that they
 * fill.
 */
FOG_MUST_USE enum fog_status config_list_air_keys(struct climate_recipe *recipe, size_t offset,
                                                  const struct ini_file *file,
                                                  const struct ini_section *section,
                                                  struct config_key keys[AIR_MOST_SETTINGS + 1],
                                                  struct fog_error *error);

/* Sets the plan's climate, even on failure. The message names the file and the line. */
FOG_MUST_USE enum fog_status config_build_climate(struct scene_plan *plan,
                                                  const struct climate_recipe *recipe,
                                                  const struct ini_file *file,
                                                  struct fog_error *error);

/* After every section. Adds the map's lamps, and drops a climate that has nothing to say. */
FOG_MUST_USE enum fog_status
config_finish_climate(struct config_draft *draft, struct scene_plan *plan, struct fog_error *error);

#endif
