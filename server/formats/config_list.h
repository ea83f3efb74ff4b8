/* Values that name something for each floor, with commas between. */
#ifndef FOG_FORMATS_CONFIG_LIST_H
#define FOG_FORMATS_CONFIG_LIST_H

#include "formats/config.h"
#include "formats/config_key.h"

/* Zeroed if the key is absent. */
struct floor_list {
    uint32_t count; /* As typed, so it may be past the limit of floors. */
    uint16_t starts[LIMIT_FLOORS];
    char names[INI_FILE_MAX_LINE_BYTES + 1];
};

setting_reader setting_read_floor_list;

/* A list of one serves every floor. "" if the list is empty. */
const char *floor_list_get(const struct floor_list *list, uint32_t floor);

/* Whether the floor's entry is this word, in any letter case. */
bool floor_list_says(const struct floor_list *list, uint32_t floor, const char *word);

/* The floor's entry as a file's name, from the config's folder. */
FOG_MUST_USE enum fog_status floor_list_find_path(const struct floor_list *list, uint32_t floor,
                                                  const char *config_path,
                                                  char path[CONFIG_PATH_SIZE],
                                                  struct fog_error *error);

#endif
