#include "formats/config_atlas.h"

#include <stdlib.h>

#include "formats/config_survey.h"
#include "formats/mask_file.h"

/* NULL if out of memory. */
static struct mask *make_mask(const struct geometry *geometry, const struct cell_set *cells)
{
    struct cell_runs runs = {0};
    struct mask *mask = mask_create(geometry);
    enum fog_status status = mask ? cell_set_list(cells, geometry->cells_x, &runs) : FOG_NO_MEMORY;
    for (size_t i = 0; i < runs.count && status == FOG_OK; i++) {
        const struct cell_run run = runs.items[i];
        const struct cell first = {run.first % geometry->cells_x, run.first / geometry->cells_x};
        status = mask_add_run(mask, first, run.count);
    }
    free(runs.items);
    if (status != FOG_OK) {
        mask_destroy(mask);
        return NULL;
    }
    return mask;
}

static enum fog_status find_mask(struct scene_build *build, const struct floor_list *names,
                                 const struct survey *surveys, uint32_t floor,
                                 struct fog_error *error)
{
    const struct geometry *geometry = &build->plan->geometry;
    struct mask **masks = build->plan->rules.atlas->masks;
    const struct survey *survey = &surveys[floor];
    if (names->count == 0 || floor_list_says(names, floor, "all") ||
        floor_list_says(names, floor, "none")) {
        if (!survey->is_walled ||
            cell_set_count(&survey->ground) == (uint64_t)geometry->cells_x * geometry->cells_z) {
            return FOG_OK;
        }
        masks[floor] = make_mask(geometry, &survey->ground);
        return masks[floor] == NULL ? error_no_memory(error) : FOG_OK;
    }
    /* The atlas lets only neighbours share a mask. */
    if (floor > 0 && names->count == 1 && !survey->is_walled && !surveys[floor - 1].is_walled) {
        masks[floor] = masks[floor - 1];
        return FOG_OK;
    }
    build->key = "explorable";
    char path[CONFIG_PATH_SIZE];
    const enum fog_status status =
        floor_list_find_path(names, floor, build->config_path, path, error);
    return status == FOG_OK
               ? mask_file_read(path, geometry, survey->is_walled ? &survey->ground : NULL,
                                &masks[floor], error)
               : status;
}

static bool is_sealed(const struct geometry *geometry, const struct survey *survey,
                      const struct mask *reached, const struct landmark *landmark)
{
    if (landmark->is_region) {
        if (completion_count_explorable(geometry, reached, &landmark->area) > 0) {
            return false;
        }
        if (completion_count_explorable(geometry, NULL, &landmark->area) > 0) {
            return true;
        }
    }
    /* A point, or a region so small that it holds no cell's centre. */
    struct cell cell;
    return !geometry_find_cell(geometry, landmark->x, landmark->z, &cell) ||
           !cell_set_has(landmark->is_region ? &survey->reached : &survey->in_sight, cell);
}

static enum fog_status name_sealed_landmarks(const struct scene_build *build,
                                             const struct survey *survey, uint32_t floor,
                                             struct fog_error *error)
{
    const struct scene_plan *plan = build->plan;
    const struct atlas *atlas = plan->rules.atlas;
    if (!survey->is_walled || atlas->landmarks.count == 0) {
        return FOG_OK;
    }
    struct mask *reached = make_mask(&plan->geometry, &survey->reached);
    if (reached == NULL) {
        return error_no_memory(error);
    }
    for (size_t i = 0; i < atlas->landmarks.count; i++) {
        const struct landmark *at = &atlas->landmarks.items[i];
        if (at->floor == floor && is_sealed(&plan->geometry, survey, reached, at)) {
            config_warn(build->config, plan, "the %s %s, at x %g, z %g, cannot be %s from %s%s",
                        at->is_region ? "region" : "landmark", at->id, at->x, at->z,
                        at->is_region ? "entered" : "seen",
                        survey->has_starts ? "the ground that reachable_from leads to"
                                           : "the largest open area",
                        at->milestones.count > 0 ? ", nor its milestones earned" : "");
        }
    }
    mask_destroy(reached);
    return FOG_OK;
}

static enum fog_status fill_atlas(struct scene_build *build, const struct atlas_recipe *recipe,
                                  struct survey *surveys, struct fog_error *error)
{
    const struct scene_plan *plan = build->plan;
    struct atlas *atlas = plan->rules.atlas;
    const uint32_t floors = plan->rules.floor_count;
    enum fog_status status = FOG_OK;
    for (uint32_t floor = 0; floor < floors && status == FOG_OK; floor++) {
        status = survey_floor(&surveys[floor], build, &recipe->starts, floor, error);
        if (status == FOG_OK) {
            status = find_mask(build, &recipe->masks, surveys, floor, error);
        }
        atlas->hidden_cells += surveys[floor].hidden_cells;
    }
    if (status == FOG_OK && recipe->landmarks_path[0] != '\0') {
        build->key = "landmarks";
        status = landmark_file_read(recipe->landmarks_path, plan, recipe->first_xp, error);
    }
    for (uint32_t floor = 0; floor < floors && status == FOG_OK; floor++) {
        status = name_sealed_landmarks(build, &surveys[floor], floor, error);
    }
    return status == FOG_OK ? atlas_finish(atlas, &plan->geometry, floors, error) : status;
}

enum fog_status config_build_atlas(struct scene_build *build, const struct atlas_recipe *recipe,
                                   struct fog_error *error)
{
    struct scene_rules *rules = &build->plan->rules;
    if (recipe->masks.count > 1 && recipe->masks.count != rules->floor_count) {
        build->key = "explorable";
        return error_fail(error, FOG_INVALID,
                          "explorable lists %u masks and the scene's floors number %u; give one "
                          "for them all, or one for each",
                          recipe->masks.count, rules->floor_count);
    }
    struct atlas *atlas = rules->atlas = atlas_create();
    if (atlas == NULL) {
        return error_no_memory(error);
    }
    atlas->milestones = recipe->milestones;
    struct survey surveys[LIMIT_FLOORS] = {0};
    const enum fog_status status = fill_atlas(build, recipe, surveys, error);
    bool is_needed = recipe->landmarks_path[0] != '\0' || recipe->milestones.count > 0;
    for (uint32_t floor = 0; floor < rules->floor_count; floor++) {
        is_needed |= atlas->masks[floor] != NULL;
        survey_free(&surveys[floor]);
    }
    if (!is_needed) {
        atlas_release(atlas);
        rules->atlas = NULL;
    }
    return status;
}
