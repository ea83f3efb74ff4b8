#include "formats/config_climate.h"

#include <string.h>
#include <strings.h>

#include "formats/config_fixture.h"
#include "formats/config_list.h"
#include "formats/weather_text.h"

static enum fog_status read_layers(const char *text, struct layer_names *layers,
                                   struct fog_error *error)
{
    /* Beside commas, a space is more likely inside a name than between two. */
    const char *separators = strchr(text, ',') != NULL ? ",\"'" : " \t";
    char copy[INI_FILE_MAX_LINE_BYTES + 1];
    text_copy(copy, sizeof copy, strcasecmp(text, "none") == 0 ? "" : text);
    enum fog_status status = FOG_OK;
    for (char *rest = copy; rest != NULL && status == FOG_OK;) {
        const char *typed = ini_trim(strsep(&rest, separators));
        char name[LAYER_NAME_SIZE];
        if (typed[0] != '\0') {
            const bool fits = weather_copy_layer(name, typed, strlen(typed));
            status = layer_names_add(layers, fits ? name : typed, error);
        }
    }
    if (status != FOG_OK) {
        error_prefix(error, "layers: ");
    }
    return status;
}

/* Else smoke.rate in a scene with no smoke would only be an unknown key. */
static enum fog_status check_layer_of_key(const struct layer_names *layers, const char *key,
                                          struct fog_error *error)
{
    const char *dot = strchr(key, '.');
    char layer[LAYER_NAME_SIZE];
    struct air_setting setting;
    if (dot == NULL || !weather_copy_layer(layer, key, (size_t)(dot - key)) ||
        layer_names_find(layers, layer, NULL) >= 0) {
        return FOG_OK;
    }
    for (size_t i = 0; air_setting_at(layers, i, &setting); i++) {
        if (text_resembles(key, setting.name)) {
            return FOG_OK;
        }
    }
    (void)layer_names_find(layers, layer, error);
    error_prefix(error, "%.60s: ", key);
    return FOG_NOT_FOUND;
}

enum fog_status config_list_air_keys(struct climate_recipe *recipe, size_t offset,
                                     const struct ini_file *file, const struct ini_section *section,
                                     struct config_key keys[AIR_MOST_SETTINGS + 1],
                                     struct fog_error *error)
{
    const struct ini_entry *layers = ini_section_find(section, "layers");
    enum fog_status status = FOG_OK;
    if (layers != NULL) {
        status = read_layers(layers->value, &recipe->layers, error);
        status = ini_file_locate(file, layers->line, status, error);
    }
    for (size_t i = 0; i < section->entries.count && status == FOG_OK; i++) {
        const struct ini_entry *entry = &section->entries.items[i];
        if (layers == NULL && text_resembles(entry->key, "layers")) {
            break; /* That slip is the one to name. */
        }
        status = check_layer_of_key(&recipe->layers, entry->key, error);
        status = ini_file_locate(file, entry->line, status, error);
    }
    size_t count = 0;
    while (count < AIR_MOST_SETTINGS &&
           air_setting_at(&recipe->layers, count, &recipe->settings[count])) {
        keys[count] = (struct config_key){
            .name = recipe->settings[count].name,
            .read = setting_keep_text,
            .offset = offset + (size_t)((char *)&recipe->values[count] - (char *)recipe),
        };
        count++;
    }
    keys[count] = (struct config_key){0};
    recipe->count = count;
    return status;
}

static enum fog_status read_air(struct air *airs, uint32_t floors,
                                const struct air_setting *setting, const char *text,
                                struct fog_error *error)
{
    struct floor_list list = {0};
    enum fog_status status =
        setting_read_floor_list(&(struct setting){.text = text, .field = &list}, error);
    if (status == FOG_OK && setting->unit != AIR_COLOUR && setting->unit != AIR_SWITCH) {
        status = number_check_commas(text, error);
    }
    /* Such as 255, 160, 64, which is not meant for three floors. */
    if (status == FOG_OK && setting->unit == AIR_COLOUR) {
        status = weather_parse_colour(floor_list_get(&list, 0), air_field(airs, setting), error);
    }
    if (status == FOG_OK && list.count != 1 && list.count != floors) {
        return error_fail(error, FOG_INVALID,
                          "it lists %u values and the scene's floors number %u; give one for them "
                          "all, or one for each from the lowest up",
                          list.count, floors);
    }
    for (uint32_t floor = 0; floor < floors && status == FOG_OK; floor++) {
        status = weather_parse_value(setting, floor_list_get(&list, floor),
                                     air_field(&airs[floor], setting), error);
    }
    return status;
}

/* One fog_start may serve a scene in which only some floors have a fog_end. */
static enum fog_status check_fog_start(struct air *airs, uint32_t floors, const char *text,
                                       struct fog_error *error)
{
    bool has_end = false;
    for (uint32_t floor = 0; floor < floors; floor++) {
        has_end |= airs[floor].fog_end > 0;
    }
    const bool is_shared = has_end && strchr(text, ',') == NULL;
    for (uint32_t floor = 0; floor < floors; floor++) {
        struct air *air = &airs[floor];
        if (air->fog_end == 0 && is_shared) {
            air->fog_start = 0;
        } else if (air->fog_end == 0 && air->fog_start > 0) {
            return error_fail(error, FOG_INVALID,
                              "it does nothing without fog_end; give the distance at which the fog "
                              "is thickest, or remove this");
        } else if (air->fog_start > air->fog_end) {
            return error_fail(error, FOG_INVALID, "%g m is past fog_end, which is %g m",
                              air->fog_start, air->fog_end);
        }
    }
    return FOG_OK;
}

static enum fog_status blame(const struct climate_recipe *recipe, size_t index,
                             const struct ini_file *file, enum fog_status status,
                             struct fog_error *error)
{
    if (status != FOG_OK) {
        error_prefix(error, "%s: ", recipe->settings[index].name);
    }
    return ini_file_locate(file, recipe->values[index].line, status, error);
}

enum fog_status config_build_climate(struct scene_plan *plan, const struct climate_recipe *recipe,
                                     const struct ini_file *file, struct fog_error *error)
{
    struct climate *climate = plan->rules.climate = climate_create(&recipe->layers);
    if (climate == NULL) {
        return error_no_memory(error);
    }
    const uint32_t floors = plan->rules.floor_count;
    size_t start = recipe->count;
    enum fog_status status = FOG_OK;
    for (size_t i = 0; i < recipe->count && status == FOG_OK; i++) {
        const struct air_setting *setting = &recipe->settings[i];
        if (recipe->values[i].text != NULL) {
            status = read_air(climate->airs, floors, setting, recipe->values[i].text, error);
            status = blame(recipe, i, file, status, error);
            start = setting->offset == offsetof(struct air, fog_start) ? i : start;
        }
    }
    if (status == FOG_OK && start < recipe->count) {
        status = check_fog_start(climate->airs, floors, recipe->values[start].text, error);
        status = blame(recipe, start, file, status, error);
    }
    return status;
}

static bool is_plain(struct climate *climate, uint32_t floors)
{
    struct air plain = air_default(&climate->layers);
    struct air_setting setting;
    for (size_t i = 0; air_setting_at(&climate->layers, i, &setting); i++) {
        for (uint32_t floor = 0; floor < floors; floor++) {
            if (*air_field(&climate->airs[floor], &setting) != *air_field(&plain, &setting)) {
                return false;
            }
        }
    }
    return climate->layers.count == 0 && climate->fixtures.count == 0;
}

enum fog_status config_finish_climate(struct config_draft *draft, struct scene_plan *plan,
                                      struct fog_error *error)
{
    const enum fog_status status = config_add_lamps(draft, plan, error);
    if (is_plain(plan->rules.climate, plan->rules.floor_count)) {
        climate_release(plan->rules.climate);
        plan->rules.climate = NULL;
    }
    return status;
}
