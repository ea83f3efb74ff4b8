/* The calls that describe one character. */
#include "admin/handlers.h"

static json_t *json_fraction(uint64_t coverage, const struct scene *scene, uint32_t floors)
{
    return json_real((double)coverage / (double)geometry_full_coverage(&scene->plan.geometry) /
                     floors);
}

static json_t *describe_floor(const struct engine *engine, const struct scene *scene,
                              const struct map *map, uint64_t coverage)
{
    return json_pack("{s:i, s:I, s:I, s:o, s:o, s:I}", "floor", (int)map->summary.floor, "coverage",
                     (json_int_t)coverage, "walked_coverage",
                     (json_int_t)map->summary.coverage[PLANE_WALKED], "explored",
                     json_fraction(coverage, scene, 1), "epoch",
                     json_id(MAX_OF(engine->epoch, map->summary.epoch)), "revision",
                     (json_int_t)map->summary.revision);
}

static json_t *describe_scene(const struct engine *engine, const struct character *character,
                              const struct scene *scene, const struct progress *progress)
{
    json_t *floors = json_array();
    uint64_t total = 0;
    uint32_t floor_count = scene->plan.rules.floor_count;
    for (uint32_t floor = 0; floor < LIMIT_FLOORS; floor++) {
        const struct map *map = character_find_map(character, scene->id, floor);
        if (map != NULL) {
            const uint64_t coverage = map_shown_coverage(map);
            floors = json_append(floors, describe_floor(engine, scene, map, coverage));
            floor_count = MAX_OF(floor_count, floor + 1);
            total += coverage;
        }
    }
    return json_pack("{s:s, s:I, s:I, s:I, s:o, s:o}", "scene", scene->plan.name, "xp",
                     (json_int_t)progress->xp, "coverage", (json_int_t)total, "walked_coverage",
                     (json_int_t)character_walked_coverage(character, scene->id), "explored",
                     json_fraction(total, scene, floor_count), "floors", floors);
}

static json_t *describe_scenes(const struct request *request, const struct character *character)
{
    const struct engine *engine = request->admin->engine;
    json_t *list = json_array();
    for (size_t i = 0; i < engine->world.scenes.by_id.count; i++) {
        const struct scene *scene = engine->world.scenes.by_id.items[i];
        const struct scene_progress *found = character_find_progress(character, scene->id);
        if (found != NULL && claims_allow_scene(request->caller, scene->plan.name)) {
            list = json_append(list, describe_scene(engine, character, scene, &found->progress));
        }
    }
    return list;
}

/* Only a map with given ground needs its cells to say how much of it shows. */
static bool load_given_ground(struct request *request, const struct character *character)
{
    for (size_t i = 0; i < character->maps.count; i++) {
        const struct map_summary *map = &character->maps.items[i].summary;
        const struct scene *scene = scenes_get(&request->admin->engine->world.scenes, map->scene);
        if (map->coverage[PLANE_GIVEN] > 0 && !request_character(request, scene, map->floor)) {
            return false;
        }
    }
    return true;
}

static enum fog_status show(struct request *request)
{
    const struct character *character = request_character(request, NULL, 0);
    if (character == NULL || !load_given_ground(request, character)) {
        return request->error.status;
    }
    const struct character_summary *summary = &character->summary;
    const struct tier_rules *tiers = &request->admin->engine->world.tiers;
    const uint32_t tier = xp_tier(tiers, summary->xp);
    return request_answer(
        request,
        json_pack("{s:o, s:I, s:i, s:o, s:o, s:o, s:o}", "character",
                  json_id((uint64_t)summary->id), "xp", (json_int_t)summary->xp, "tier", (int)tier,
                  "sight_radius", json_float(tiers->radius[tier]), "next_tier_xp",
                  tier + 1 < TIER_COUNT ? json_integer(tiers->xp[tier + 1]) : json_null(),
                  "last_seen", json_place(request, &summary->trail.place), "scenes",
                  describe_scenes(request, character)));
}

const struct call_handler show_call = {"show", ROLES_READERS | ROLE_BIT(ROLE_PLAYER), " character ",
                                       .prepare = show};

static enum fog_status probe(struct request *request)
{
    const struct scene *scene = NULL;
    const struct character *character;
    int64_t floor = 0;
    float x = 0;
    float z = 0;
    if (request_scene(request, REQUIRED, &scene) != FOG_OK ||
        request_float(request, "x", REQUIRED, &x) != FOG_OK ||
        request_float(request, "z", REQUIRED, &z) != FOG_OK ||
        request_integer(request, "floor", OPTIONAL, 0, INT32_MAX, &floor) != FOG_OK ||
        scene_check_floor(scene, floor, &request->error) != FOG_OK ||
        (character = request_character(request, scene, (uint32_t)floor)) == NULL) {
        return request->error.status;
    }
    struct cell cell;
    const bool is_inside = geometry_find_cell(&scene->plan.geometry, x, z, &cell);
    const struct map *map = character_find_map(character, scene->id, (uint32_t)floor);
    uint8_t fog = is_inside ? CELL_UNEXPLORED : CELL_EXPLORED;
    for (int plane = 0; is_inside && map != NULL && plane < PLANE_COUNT; plane++) {
        fog = MIN_OF(fog, grid_cell(map->planes[plane], cell));
    }
    return request_answer(
        request,
        json_pack("{s:i, s:o, s:b, s:b, s:o}", "fog", fog, "explored",
                  json_float(cell_explored(fog)), "discovered", cell_is_discovered(fog), "outside",
                  !is_inside, "cell",
                  is_inside ? json_pack("[i, i]", (int)cell.x, (int)cell.z) : json_null()));
}

const struct call_handler at_call = {"at", ROLES_READERS | ROLE_BIT(ROLE_PLAYER),
                                     " character scene x z floor ", .prepare = probe};
