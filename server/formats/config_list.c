#include "formats/config_list.h"

#include <string.h>
#include <strings.h>

/* The outermost quotes of "a b", "c d" went with the value's, so these may not be in pairs. */
static char *unquote(char *name)
{
    name += strspn(name, "\"'");
    for (char *end = strchr(name, '\0'); end > name && strchr("\"'", end[-1]) != NULL; end--) {
        end[-1] = '\0';
    }
    return name;
}

enum fog_status setting_read_floor_list(const struct setting *setting, struct fog_error *error)
{
    struct floor_list *list = setting->field;
    text_copy(list->names, sizeof list->names, setting->text);
    for (char *rest = list->names; rest != NULL; list->count++) {
        const char *name = unquote(ini_trim(strsep(&rest, ",")));
        if (name[0] == '\0' && rest == NULL && list->count > 0) {
            break;
        }
        if (name[0] == '\0') {
            return error_fail(error, FOG_INVALID,
                              "the list has a gap; put a name, or none, between its commas");
        }
        if (list->count < LIMIT_FLOORS) {
            list->starts[list->count] = (uint16_t)(name - list->names);
        }
    }
    return FOG_OK;
}

const char *floor_list_get(const struct floor_list *list, uint32_t floor)
{
    return list->names + list->starts[list->count > 1 ? floor : 0];
}

bool floor_list_says(const struct floor_list *list, uint32_t floor, const char *word)
{
    return strcasecmp(floor_list_get(list, floor), word) == 0;
}

enum fog_status floor_list_find_path(const struct floor_list *list, uint32_t floor,
                                     const char *config_path, char path[CONFIG_PATH_SIZE],
                                     struct fog_error *error)
{
    return setting_read_path(
        &(struct setting){floor_list_get(list, floor), path, NULL, config_path, 0}, error);
}
