#include "net/query.h"

#include <jansson.h>
#include <string.h>

static enum fog_status add_part(json_t *object, const char *part, struct fog_error *error)
{
    const char *equals = strchr(part, '=');
    if (equals == NULL) {
        return error_fail(error, FOG_INVALID,
                          "\"%.60s\" in the query is not NAME=VALUE; within a value, write & as "
                          "%%26 and ; as %%3B",
                          part);
    }
    const size_t name_size = (size_t)(equals - part);
    const int shown = name_size < 60 ? (int)name_size : 60;
    if (json_object_getn(object, part, name_size) != NULL) {
        return error_fail(error, FOG_INVALID,
                          "%.*s is in the query twice; give it once, and a list as a,b,c", shown,
                          part);
    }
    if (equals[1] == '\0') {
        return error_fail(error, FOG_INVALID, "%.*s has no value; give it one, or leave it out",
                          shown, part);
    }
    if (json_object_setn_new(object, part, name_size, json_string(equals + 1)) != 0) {
        return error_fail(error, FOG_INVALID, "the escapes in %.*s do not spell UTF-8", shown,
                          part);
    }
    return FOG_OK;
}

enum fog_status query_to_arguments(struct bytes query, char **arguments, struct fog_error *error)
{
    json_t *object = json_object();
    enum fog_status status = object != NULL ? FOG_OK : error_no_memory(error);
    for (size_t at = 0; status == FOG_OK && at < query.size;) {
        const char *part = (const char *)query.data + at;
        /* libwebsockets turns an empty last part into a slash. */
        const bool is_empty = part[0] == '\0' || strcmp(part, "/") == 0;
        status = is_empty ? FOG_OK : add_part(object, part, error);
        at += strlen(part) + 1;
    }
    if (status == FOG_OK && (*arguments = json_dumps(object, JSON_COMPACT)) == NULL) {
        status = error_no_memory(error);
    }
    json_decref(object);
    return status;
}
