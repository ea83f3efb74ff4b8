#include "formats/config_key.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "formats/config.h"

enum fog_status setting_read_double(const struct setting *setting, struct fog_error *error)
{
    return number_parse(setting->text, setting->range, setting->field, error);
}

enum fog_status setting_read_int64(const struct setting *setting, struct fog_error *error)
{
    double number;
    const enum fog_status status = number_parse(setting->text, setting->range, &number, error);
    if (status == FOG_OK) {
        *(int64_t *)setting->field = llround(number);
    }
    return status;
}

enum fog_status setting_read_float(const struct setting *setting, struct fog_error *error)
{
    double number;
    const enum fog_status status = number_parse(setting->text, setting->range, &number, error);
    if (status == FOG_OK) {
        *(float *)setting->field = (float)number;
    }
    return status;
}

enum fog_status setting_read_bool(const struct setting *setting, struct fog_error *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(setting->text, words[i]) == 0) {
            *(bool *)setting->field = i % 2 == 1;
            return FOG_OK;
        }
    }
    return error_fail(error, FOG_INVALID, "\"%.60s\" is not yes or no", setting->text);
}

enum fog_status setting_read_flag(const struct setting *setting, struct fog_error *error)
{
    bool is_on = false;
    const enum fog_status status =
        setting_read_bool(&(struct setting){.text = setting->text, .field = &is_on}, error);
    *(uint8_t *)setting->field = is_on;
    return status;
}

enum fog_status setting_keep_text(const struct setting *setting, struct fog_error *error)
{
    (void)error;
    *(struct typed_value *)setting->field = (struct typed_value){setting->text, setting->line};
    return FOG_OK;
}

enum fog_status setting_read_name(const struct setting *setting, struct fog_error *error)
{
    text_copy(setting->field, NAME_SIZE, setting->text);
    return text_check_name(setting->text, "name", error);
}

enum fog_status setting_read_path(const struct setting *setting, struct fog_error *error)
{
    const char *slash = strrchr(setting->config_path, '/');
    const bool needs_folder = setting->text[0] != '/' && slash != NULL;
    const int folder_size = needs_folder ? (int)(slash + 1 - setting->config_path) : 0;
    if (snprintf(setting->field, CONFIG_PATH_SIZE, "%.*s%s", folder_size, setting->config_path,
                 setting->text) >= CONFIG_PATH_SIZE) {
        return error_fail(error, FOG_OVER_LIMIT, "the path is past the limit of %d bytes",
                          CONFIG_PATH_SIZE - 1);
    }
    return FOG_OK;
}

enum fog_status setting_read_address(const struct setting *setting, struct fog_error *error)
{
    const bool is_off = strcasecmp(setting->text, "off") == 0;
    text_copy(setting->field, CONFIG_ADDRESS_SIZE, is_off ? "off" : setting->text);
    struct config_address address;
    return is_off ? FOG_OK : config_split_address(setting->text, &address, error);
}

bool config_key_is(const char *typed, const char *name)
{
    const size_t size = strlen(name);
    const size_t stem = size - MIN_OF(size, strlen("colour"));
    return strcasecmp(typed, name) == 0 ||
           (strcmp(name + stem, "colour") == 0 && strncasecmp(typed, name, stem) == 0 &&
            strcasecmp(typed + stem, "color") == 0);
}

static const struct config_key *find_key(const struct config_key *keys, const char *name)
{
    while (keys->name != NULL && !config_key_is(name, keys->name)) {
        keys++;
    }
    return keys->name == NULL ? NULL : keys;
}

static enum fog_status read_key(const struct config_key *key, struct typed_value value,
                                const char *config_path, void *target, struct fog_error *error)
{
    const struct setting setting = {value.text, (char *)target + key->offset, &key->range,
                                    config_path, value.line};
    const enum fog_status status = key->read(&setting, error);
    if (status != FOG_OK) {
        error_prefix(error, "%s: ", key->name);
    }
    return status;
}

void config_keys_reset(const struct config_key *keys, void *target)
{
    for (const struct config_key *key = keys; key->name != NULL; key++) {
        const bool is_valid =
            key->fallback == NULL ||
            read_key(key, (struct typed_value){key->fallback, 0}, "", target, NULL) == FOG_OK;
        assert(is_valid);
        (void)is_valid;
    }
}

/* Of min_x and min_z, "minz" is nearer the one that ends as it does. NULL if none is near. */
static const char *guess_key(const struct config_key *keys, const char *typed)
{
    const size_t size = strlen(typed);
    const char *guess = NULL;
    bool guess_ends_alike = false;
    for (const struct config_key *key = keys; key->name != NULL && size > 0; key++) {
        const bool is_part = size >= 4 && strcasestr(key->name, typed) != NULL;
        const bool ends_alike = strcasecmp(strchr(key->name, '\0') - 1, typed + size - 1) == 0;
        if (strncasecmp(typed, key->name, size) == 0 && strlen(key->name) == size + 1 &&
            size >= 4) {
            return key->name;
        }
        if ((is_part || text_resembles(typed, key->name)) &&
            (guess == NULL || (ends_alike && !guess_ends_alike))) {
            guess = key->name;
            guess_ends_alike = ends_alike;
        }
    }
    return guess;
}

static enum fog_status fail_unknown(const struct config_key *keys, const char *kind,
                                    const char *typed, struct fog_error *error)
{
    const char *guess = guess_key(keys, typed);
    if (guess != NULL) {
        return error_fail(error, FOG_INVALID, "%.60s is not a %s key; did you mean %s?", typed,
                          kind, guess);
    }
    /* The message must also have room for the file's path. */
    char names[sizeof error->message / 2] = "";
    for (size_t size = 0; keys->name != NULL && size + strlen(keys->name) + 2 < sizeof names;
         keys++) {
        size += (size_t)snprintf(names + size, sizeof names - size, "%s%s", size > 0 ? ", " : "",
                                 keys->name);
    }
    return error_fail(error, FOG_INVALID, "%.60s is not a %s key; those are %s%s", typed, kind,
                      names, keys->name != NULL ? " and more, which man fogd.ini lists" : "");
}

static enum fog_status apply_entry(const struct config_key *keys, const struct ini_file *file,
                                   const struct ini_section *section, const struct ini_entry *entry,
                                   void *target, struct fog_error *error)
{
    const struct config_key *key = find_key(keys, entry->key);
    if (key == NULL) {
        return fail_unknown(keys, section->kind, entry->key, error);
    }
    const struct ini_entry *first = section->entries.items;
    while (!config_key_is(first->key, key->name)) {
        first++;
    }
    if (first != entry) {
        return error_fail(error, FOG_INVALID, "%s is already set on line %d; keep one of them",
                          key->name, first->line);
    }
    if (entry->value[0] == '\0') {
        return error_fail(error, FOG_INVALID, "%s has no value; give it one or remove the line",
                          key->name);
    }
    return read_key(key, (struct typed_value){entry->value, entry->line}, file->path, target,
                    error);
}

enum fog_status config_keys_apply(const struct config_key *keys, const struct ini_file *file,
                                  const struct ini_section *section, void *target,
                                  struct fog_error *error)
{
    enum fog_status status = FOG_OK;
    for (size_t i = 0; i < section->entries.count && status == FOG_OK; i++) {
        const struct ini_entry *entry = &section->entries.items[i];
        status = ini_file_locate(file, entry->line,
                                 apply_entry(keys, file, section, entry, target, error), error);
    }
    return status;
}
