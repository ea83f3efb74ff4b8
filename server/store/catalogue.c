#include "store/catalogue.h"

#include <inttypes.h>

#include "engine/record.h"

#define SELECT_SCENES                                                                              \
    "SELECT id, name, min_x, min_z, width, depth, cell_size, floors, first_name FROM scene "

static struct scene read_scene(struct query *query)
{
    struct scene scene = {.id = query_small(query)};
    struct geometry *geometry = &scene.plan.geometry;
    text_copy(scene.plan.name, sizeof scene.plan.name, query_text(query));
    geometry->min_x = (float)query_real(query);
    geometry->min_z = (float)query_real(query);
    geometry->width = (float)query_real(query);
    geometry->depth = (float)query_real(query);
    geometry->cell_size = (float)query_real(query);
    scene.plan.rules = (struct scene_rules){.floor_count = query_small(query), .award_area = 1};
    text_copy(scene.first_name, sizeof scene.first_name, query_text(query));
    if (geometry_complete(geometry, NULL) != FOG_OK || scene.plan.rules.floor_count < 1 ||
        scene.plan.rules.floor_count > LIMIT_FLOORS) {
        database_fail(query->database, FOG_DAMAGED, "scene \"%s\" makes no sense", scene.plan.name);
    }
    return scene;
}

void catalogue_read(struct database *database, struct scenes *scenes)
{
    struct query query = database_query(database, SELECT_SCENES "ORDER BY id");
    while (query_next(&query)) {
        const struct scene stored = read_scene(&query);
        struct scene *scene = scenes_add(scenes, &stored.plan);
        if (scene == NULL) {
            database_fail(database, FOG_NO_MEMORY, "out of memory");
        } else if (scene->id != stored.id) {
            database_fail(database, FOG_DAMAGED, "scene %" PRIu32 " is missing", scene->id);
        } else {
            text_copy(scene->first_name, sizeof scene->first_name, stored.first_name);
        }
    }
}

static bool is_in_journal(struct database *database, uint32_t scene)
{
    bool found = false;
    struct query query = database_query(database, "SELECT records FROM journal");
    while (!found && query_next(&query)) {
        struct record_reader reader = {.rest = query_bytes(&query)};
        for (const struct entry *entry; !found && (entry = record_read(&reader)) != NULL;) {
            found = entry->step.place.scene == scene;
        }
    }
    query_finish(&query);
    return found;
}

static bool has_been_walked(struct database *database, uint32_t scene)
{
    struct query query = database_query(database, "SELECT 1 FROM map WHERE scene = ? LIMIT 1");
    query_bind(&query, scene);
    const bool has_maps = query_next(&query);
    query_finish(&query);
    return has_maps || is_in_journal(database, scene);
}

/* Whether the stored row needs writing. */
static bool check_stored(struct database *database, const struct scene_plan *plan, bool may_reshape)
{
    struct query query = database_query(database, SELECT_SCENES "WHERE name = ?");
    query_bind_text(&query, plan->name);
    if (!query_next(&query)) {
        return true;
    }
    const struct scene stored = read_scene(&query);
    const struct geometry *was = &stored.plan.geometry;
    query_finish(&query);
    if (geometry_equal(was, &plan->geometry)) {
        return plan->rules.floor_count > stored.plan.rules.floor_count;
    }
    const bool is_walked = has_been_walked(database, stored.id);
    if (is_walked || !may_reshape) {
        database_fail(database, FOG_CONFLICT,
                      "scene \"%s\" is stored with min_x = %.9g, min_z = %.9g, width = %.9g, depth "
                      "= %.9g and cell_size = %.9g, and the config differs; %s",
                      plan->name, was->min_x, was->min_z, was->width, was->depth, was->cell_size,
                      is_walked ? "its maps depend on those, so put them back, or give the new "
                                  "scene another name"
                                : "restart the daemon to change them");
    }
    return true;
}

static void write_scene(struct database *database, const struct scene_plan *plan)
{
    struct query save = database_query(
        database,
        "INSERT INTO scene VALUES (NULL, ?1, ?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (name)"
        " DO UPDATE SET min_x = ?2, min_z = ?3, width = ?4, depth = ?5, cell_size = ?6,"
        " floors = ?7");
    query_bind_text(&save, plan->name);
    query_bind_real(&save, plan->geometry.min_x);
    query_bind_real(&save, plan->geometry.min_z);
    query_bind_real(&save, plan->geometry.width);
    query_bind_real(&save, plan->geometry.depth);
    query_bind_real(&save, plan->geometry.cell_size);
    query_bind(&save, plan->rules.floor_count);
    query_run(&save);
}

enum fog_status catalogue_write(struct database *writer, const struct scene_plan *plans,
                                size_t count, bool may_reshape, struct fog_error *error)
{
    database_begin(writer);
    for (size_t i = 0; i < count; i++) {
        if (check_stored(writer, &plans[i], may_reshape)) {
            write_scene(writer, &plans[i]);
        }
    }
    return database_end(writer, error);
}

enum fog_status catalogue_name_realm(struct database *writer, const char *name,
                                     struct fog_error *error)
{
    struct query update =
        database_query(writer, "UPDATE realm SET name = ?1 WHERE ?1 NOT IN ('', name)");
    query_bind_text(&update, name);
    query_run(&update);
    return database_end(writer, error);
}
