#include "formats/config_fixture.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "rules/trail.h"
#include "sight/way.h"

bool placing_has(const struct placing *placing, const char *key)
{
    return ini_section_find(placing->section, key) != NULL;
}

enum fog_status placing_blame(const struct placing *placing, const char *key,
                              enum fog_status status, struct fog_error *error)
{
    const struct ini_section *section = placing->section;
    const struct ini_entry *entry = key != NULL ? ini_section_find(section, key) : NULL;
    if (status != FOG_OK && entry != NULL) {
        error_prefix(error, "%s: ", key);
    } else if (status != FOG_OK) {
        error_prefix(error, "%s %s: ", fixture_kind_name(placing->fixture.kind), section->name);
    }
    return ini_file_locate(&placing->draft->file, entry != NULL ? entry->line : section->line,
                           status, error);
}

enum fog_status placing_require(const struct placing *placing, const char *key, const char *example,
                                struct fog_error *error)
{
    if (placing_has(placing, key)) {
        return FOG_OK;
    }
    error_set(error, FOG_INVALID, "%s is missing; add a line such as %s = %s", key, key, example);
    return placing_blame(placing, NULL, FOG_INVALID, error);
}

enum fog_status placing_pair(const struct placing *placing, const char *key, const char *needed,
                             struct fog_error *error)
{
    if (!placing_has(placing, key) || placing_has(placing, needed)) {
        return FOG_OK;
    }
    error_set(error, FOG_INVALID, "it does nothing without %s; set that, or remove this", needed);
    return placing_blame(placing, key, FOG_INVALID, error);
}

static enum fog_status find_scene(struct placing *placing, struct fog_error *error)
{
    const struct config *config = placing->draft->config;
    const bool is_named = placing->scene[0] != '\0';
    const char *guess = NULL;
    for (size_t i = 0; i < config->scenes.count; i++) {
        struct scene_plan *plan = &config->scenes.items[i];
        if (is_named ? strcmp(plan->name, placing->scene) == 0 : config->scenes.count == 1) {
            placing->plan = plan;
            return FOG_OK;
        }
    }
    if (config->scenes.count == 0) {
        return error_fail(error, FOG_INVALID, "there is no [scene NAME] section to put it in");
    }
    if (!is_named) {
        return error_fail(error, FOG_INVALID,
                          "there are several scenes; say which it is in, as in scene = %s",
                          config->scenes.items[0].name);
    }
    for (size_t i = 0; i < config->scenes.count && guess == NULL; i++) {
        const char *name = config->scenes.items[i].name;
        guess = text_resembles(placing->scene, name) ? name : NULL;
    }
    return error_fail(error, FOG_INVALID, "there is no [scene %s]%s%s%s", placing->scene,
                      guess ? "; did you mean " : "", guess ? guess : "", guess ? "?" : "");
}

static uint64_t heading_key(const struct scene_plan *plan, enum fixture_kind kind, const char *id)
{
    char text[2 * NAME_SIZE];
    snprintf(text, sizeof text, "%s\n%s", plan->name, id);
    return fixture_key(kind, text);
}

static enum fog_status claim_heading(const struct placing *placing, struct fog_error *error)
{
    const struct ini_section *section = placing->section;
    struct table *headings = &placing->draft->fixture_headings;
    const uint64_t key = heading_key(placing->plan, placing->fixture.kind, section->name);
    const struct ini_section *first = table_find(headings, key);
    if (first != NULL) {
        return error_fail(error, FOG_INVALID,
                          "scene %s already has it, on line %d; rename or remove one",
                          placing->plan->name, first->line);
    }
    return table_put(headings, key, (void *)section) == FOG_OK ? FOG_OK : error_no_memory(error);
}

enum fog_status placing_read(struct placing *placing, enum fixture_kind kind,
                             const struct config_key *keys, struct fog_error *error)
{
    placing->fixture.kind = kind;
    placing->floor = -1;
    config_keys_reset(keys, placing);
    enum fog_status status =
        config_keys_apply(keys, &placing->draft->file, placing->section, placing, error);
    if (status == FOG_OK) {
        status = placing_blame(placing, "scene", find_scene(placing, error), error);
    }
    return status == FOG_OK ? placing_blame(placing, NULL, claim_heading(placing, error), error)
                            : status;
}

/* Of the floor's heights, the nearest to 0. */
static float height_on(const struct scene_rules *rules, uint32_t floor)
{
    const uint32_t ground = trail_find_floor(rules, 0);
    if (floor == ground) {
        return 0;
    }
    return floor > ground ? rules->floor_heights[floor - 1]
                          : nextafterf(rules->floor_heights[floor], -INFINITY);
}

static enum fog_status put_at(const struct placing *placing, struct start place,
                              struct fixture *fixture, struct fog_error *error)
{
    const struct scene_rules *rules = &placing->plan->rules;
    const uint32_t floor = trail_find_floor(rules, place.y);
    if (placing->floor >= rules->floor_count) {
        return error_fail(error, FOG_INVALID,
                          "scene %s has no floor %" PRId64 "; they count from 0, and its highest "
                          "is %" PRIu32,
                          placing->plan->name, placing->floor, rules->floor_count - 1);
    }
    if (placing->floor >= 0 && place.has_y && placing->floor != floor) {
        return error_fail(error, FOG_INVALID,
                          "the height %g in at is on floor %" PRIu32 "; give just one of the two",
                          place.y, floor);
    }
    fixture->floor = placing->floor >= 0 ? (uint32_t)placing->floor : floor;
    fixture->x = place.x;
    fixture->y = place.has_y ? place.y : height_on(rules, fixture->floor);
    fixture->z = place.z;
    return FOG_OK;
}

enum fog_status placing_add(const struct placing *placing, struct fixture fixture,
                            const char *suffix, struct fog_error *error)
{
    char id[2 * NAME_SIZE];
    const char *stem = fixture.id[0] != '\0' ? fixture.id : placing->section->name;
    enum fog_status status = FOG_OK;
    if (snprintf(id, sizeof id, "%s%s", stem, suffix) >= FIXTURE_ID_SIZE) {
        status = error_fail(error, FOG_OVER_LIMIT,
                            "the id \"%s\" is past the limit of %d bytes; shorten the name", id,
                            FIXTURE_ID_SIZE - 1);
    }
    if (status == FOG_OK) {
        text_copy(fixture.id, sizeof fixture.id, id);
        status = fixture_check(&fixture, placing->plan, error);
    }
    if (status == FOG_OK) {
        status = climate_add(placing->plan->rules.climate, &fixture, error);
    }
    return placing_blame(placing, NULL, status, error);
}

static bool is_buried(const struct scene_plan *plan, const struct fixture *fixture)
{
    const struct layout *layout = plan->rules.layout;
    const struct walls *walls = layout != NULL ? layout->walls[fixture->floor] : NULL;
    return walls != NULL && walls_have(walls, WALL_SOLID,
                                       way_find_cell(&plan->geometry, walls,
                                                     (struct point){fixture->x, fixture->z}));
}

static void warn_if_buried(const struct placing *placing, const struct fixture *fixture,
                           const char *suffix)
{
    if ((fixture->kind == FIXTURE_EMITTER || fixture->kind == FIXTURE_TRIGGER) &&
        is_buried(placing->plan, fixture)) {
        config_warn(placing->draft->config, placing->plan,
                    "the %s %s%s (line %d), at x %g, z %g, is in a wall or a shut door, "
                    "where it does nothing; move it to the open ground beside that",
                    fixture_kind_name(fixture->kind), placing->section->name, suffix,
                    placing->section->line, fixture->x, fixture->z);
    }
}

enum fog_status placing_add_all(const struct placing *placing, struct fog_error *error)
{
    const struct starts *places = &placing->places;
    enum fog_status status =
        places->count == 0 ? placing_add(placing, placing->fixture, "", error) : FOG_OK;
    for (size_t i = 0; i < places->count && status == FOG_OK; i++) {
        char suffix[sizeof "/18446744073709551615"] = "";
        if (places->count > 1) {
            snprintf(suffix, sizeof suffix, "/%zu", i + 1);
        }
        struct fixture fixture = placing->fixture;
        status = put_at(placing, places->items[i], &fixture, error);
        status = placing_blame(placing, "floor", status, error);
        if (status == FOG_OK) {
            status = placing_add(placing, fixture, suffix, error);
        }
        if (status == FOG_OK) {
            warn_if_buried(placing, &fixture, suffix);
        }
    }
    return status;
}

static struct fixture light_of_lamp(const struct scene_plan *plan, const struct lamp *lamp)
{
    struct fixture light = {
        .kind = FIXTURE_LIGHT,
        .floor = lamp->floor,
        .x = lamp->x,
        .y = height_on(&plan->rules, lamp->floor),
        .z = lamp->z,
    };
    text_copy(light.id, sizeof light.id, lamp->id);
    light.terms.light = (struct light){
        .shine = {lamp->intensity, (float)lamp->colour, .lights_fog = 1, .glow = 1},
        .range = fminf(lamp->range, LIMIT_RADIUS_CELLS * plan->geometry.cell_size),
        .ignores_walls = !lamp->casts_shadows,
    };
    return light;
}

/* A lamp that cannot be a light is only warned of, since the map's author may be someone else. */
enum fog_status config_add_lamps(struct config_draft *draft, struct scene_plan *plan,
                                 struct fog_error *error)
{
    const struct layout *layout = plan->rules.layout;
    size_t left_out = 0;
    struct fog_error first;
    for (size_t i = 0; layout != NULL && i < layout->lamps.count; i++) {
        const struct fixture light = light_of_lamp(plan, &layout->lamps.items[i]);
        if (table_find(&draft->fixture_headings, heading_key(plan, light.kind, light.id))) {
            continue;
        }
        struct fog_error *cause = left_out == 0 ? &first : NULL;
        enum fog_status status = fixture_check(&light, plan, cause);
        status = status == FOG_OK ? climate_add(plan->rules.climate, &light, cause) : status;
        if (status == FOG_NO_MEMORY) {
            return error_no_memory(error);
        }
        if (status != FOG_OK) {
            error_prefix(cause, "%s: ", light.id);
            left_out++;
        }
    }
    if (left_out > 0) {
        config_warn(draft->config, plan, "%zu of its map's lights %s left out; %s", left_out,
                    left_out == 1 ? "is" : "are", first.message);
    }
    return FOG_OK;
}
