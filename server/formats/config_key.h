/* The tables that say which keys a section has, and the readers that they name. */
#ifndef FOG_FORMATS_CONFIG_KEY_H
#define FOG_FORMATS_CONFIG_KEY_H

#include "formats/config_number.h"
#include "formats/ini_file.h"

/* A value on its way into a field. */
struct setting {
    const char *text; /* Not empty. */
    void *field;
    const struct number_range *range;
    const char *config_path;
    int line;
};

/* A value that is read later, once others are known. Zeroed if the key is absent. */
struct typed_value {
    const char *text; /* The file's. */
    int line;
};

/* Its message need not name the key or the line. */
typedef enum fog_status setting_reader(const struct setting *setting, struct fog_error *error);

/* One row of a table, which ends with a row of zeros. */
struct config_key {
    const char *name;
    setting_reader *read;
    size_t offset;
    const char *fallback; /* Read when the key is absent. NULL leaves the field as it is. */
    struct number_range range;
};

setting_reader setting_read_int64;
setting_reader setting_read_float;
setting_reader setting_read_double;
setting_reader setting_read_bool;
setting_reader setting_read_flag;    /* uint8_t, from what a bool takes */
setting_reader setting_keep_text;    /* struct typed_value */
setting_reader setting_read_name;    /* char[NAME_SIZE] */
setting_reader setting_read_path;    /* char[CONFIG_PATH_SIZE], from the config's folder */
setting_reader setting_read_address; /* char[CONFIG_ADDRESS_SIZE]: HOST:PORT or "off" */

/* In any letter case, and with "color" for "colour" at its end. */
bool config_key_is(const char *typed, const char *name);

/* Fills the struct that the table describes with its fallbacks. */
void config_keys_reset(const struct config_key *keys, void *target);

/* Lays the section's entries over the struct. Refuses unknown and repeated keys. */
FOG_MUST_USE enum fog_status config_keys_apply(const struct config_key *keys,
                                               const struct ini_file *file,
                                               const struct ini_section *section, void *target,
                                               struct fog_error *error);

#endif
