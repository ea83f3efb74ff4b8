#include "formats/config_atlas.h"

#include <string.h>
#include <strings.h>

#include "formats/config_key.h"
#include "formats/mask_file.h"

static enum fog_status read_mask(const char *name, const char *config_path,
                                 const struct geometry *geometry, struct mask **mask,
                                 struct fog_error *error)
{
    if (name[0] == '\0') {
        return error_fail(error, FOG_INVALID, "explorable has a gap; put a file or \"all\" in it");
    }
    if (strcasecmp(name, "all") == 0) {
        return FOG_OK;
    }
    char path[CONFIG_PATH_SIZE];
    const enum fog_status status =
        setting_read_path(&(struct setting){name, path, NULL, config_path}, error);
    return status == FOG_OK ? mask_file_read(path, geometry, mask, error) : status;
}

static enum fog_status read_masks(const struct scene_plan *plan, const char *list,
                                  const char *config_path, struct fog_error *error)
{
    uint32_t count = 1;
    for (const char *at = list; *at != '\0'; at++) {
        count += *at == ',';
    }
    if (count != 1 && count != plan->rules.floor_count) {
        return error_fail(error, FOG_INVALID,
                          "explorable lists %u masks and the scene's floors number %u; give one "
                          "for them all, or one for each",
                          count, plan->rules.floor_count);
    }
    char names[INI_FILE_MAX_LINE_BYTES + 1];
    text_copy(names, sizeof names, list);
    char *rest = names;
    struct mask **masks = plan->rules.atlas->masks;
    enum fog_status status = FOG_OK;
    for (uint32_t floor = 0; floor < plan->rules.floor_count && status == FOG_OK; floor++) {
        if (rest == NULL) {
            masks[floor] = masks[0];
        } else {
            status = read_mask(ini_trim(strsep(&rest, ",")), config_path, &plan->geometry,
                               &masks[floor], error);
        }
    }
    return status;
}

enum fog_status config_build_atlas(struct scene_plan *plan, const struct atlas_recipe *recipe,
                                   const char *config_path, const char **key,
                                   struct fog_error *error)
{
    const bool has_landmarks = recipe->landmarks_path[0] != '\0';
    if (!has_landmarks && recipe->mask_names == NULL && recipe->milestones.count == 0) {
        return FOG_OK;
    }
    struct atlas *atlas = plan->rules.atlas = atlas_create();
    if (atlas == NULL) {
        return error_no_memory(error);
    }
    atlas->milestones = recipe->milestones;
    enum fog_status status = FOG_OK;
    if (recipe->mask_names != NULL) {
        *key = "explorable";
        status = read_masks(plan, recipe->mask_names, config_path, error);
    }
    if (status == FOG_OK && has_landmarks) {
        *key = "landmarks";
        status = landmark_file_read(recipe->landmarks_path, plan, recipe->first_xp, error);
    }
    return status == FOG_OK ? atlas_finish(atlas, &plan->geometry, plan->rules.floor_count, error)
                            : status;
}
