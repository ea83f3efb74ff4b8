#include "fogload/target.h"

#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "formats/file.h"

enum {
    CALL_TIMEOUT_MS = 15000,
    SPARE_TOKEN_SECONDS = 3600,
};

struct access {
    char url[PATH_MAX];
    char token[LIMIT_TOKEN_BYTES + 2]; /* One too long still looks it. */
};

static enum fog_status connect_to(struct target *target, const struct access *access,
                                  const char *stream, struct fog_error *error)
{
    const struct fog_options options = {
        .size = sizeof options,
        .token = access->token,
        .stream = stream,
        .flags = FOG_NO_THINNING | FOG_FAIL_FAST,
    };
    const enum fog_status status = fog_client_create(&options, &target->client, error);
    return status != FOG_OK ? status
                            : fog_socket_open(target->client, access->url, &target->socket, error);
}

/* NULL on failure. */
static json_t *call(const struct target *target, const char *name, const char *arguments,
                    struct fog_error *error)
{
    char *text;
    if (fog_socket_call(target->socket, name, arguments, CALL_TIMEOUT_MS, &text, error) != FOG_OK) {
        return NULL;
    }
    json_t *answer = json_loads(text, 0, NULL);
    fog_free(text);
    if (answer == NULL) {
        error_set(error, FOG_PROTOCOL, "the daemon's answer to \"%s\" is not JSON", name);
    }
    return answer;
}

static enum fog_status call_for_text(const struct target *target, const char *name,
                                     const char *arguments, const char *member, char *text,
                                     size_t size, struct fog_error *error)
{
    json_t *answer = call(target, name, arguments, error);
    if (answer == NULL) {
        return error->status;
    }
    const char *value = json_string_value(json_object_get(answer, member));
    text_copy(text, size, value == NULL ? "" : value);
    json_decref(answer);
    return text[0] != '\0'
               ? FOG_OK
               : error_fail(error, FOG_PROTOCOL, "the daemon's \"%s\" has no \"%s\"", name, member);
}

static enum fog_status ask_admin_socket(struct access *access, const struct settings *settings,
                                        struct fog_error *error)
{
    char request[128];
    snprintf(request, sizeof request,
             "{\"role\": \"source\", \"subject\": \"fogload\", \"life_ms\": %.0f}",
             1000 * (settings->warm_up_seconds + settings->seconds + SPARE_TOKEN_SECONDS));
    snprintf(access->url, sizeof access->url, "unix:%s/admin.sock", settings->data);
    struct target admin = {0};
    enum fog_status status = connect_to(&admin, access, NULL, error);
    if (status == FOG_OK) {
        status =
            call_for_text(&admin, "status", NULL, "listen", access->url, sizeof access->url, error);
    }
    if (status == FOG_OK) {
        status = call_for_text(&admin, "token", request, "token", access->token,
                               sizeof access->token, error);
    }
    target_close(&admin);
    if (status == FOG_UNAVAILABLE) {
        error_prefix(error, "is fogd running on %s? ", settings->data);
    }
    return status;
}

static enum fog_status find_access(struct access *access, const struct settings *settings,
                                   struct fog_error *error)
{
    if (settings->data != NULL) {
        return ask_admin_socket(access, settings, error);
    }
    text_copy(access->url, sizeof access->url, settings->url);
    if (settings->token_file == NULL) {
        text_copy(access->token, sizeof access->token,
                  settings->token == NULL ? "" : settings->token);
        return FOG_OK;
    }
    struct buffer contents = {0};
    const enum fog_status status =
        file_read(settings->token_file, sizeof access->token - 1, &contents, error);
    if (status == FOG_OK && contents.size > 0) {
        memcpy(access->token, contents.data, contents.size);
    }
    buffer_free(&contents);
    return status;
}

static float member(const json_t *object, const char *name)
{
    return (float)json_number_value(json_object_get(object, name));
}

static enum fog_status find_scene(struct target *target, const json_t *scenes, const char *wanted,
                                  struct fog_error *error)
{
    const char *likely = NULL;
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        const json_t *scene = json_array_get(scenes, i);
        const char *name = json_string_value(json_object_get(scene, "scene"));
        if (name == NULL || json_is_false(json_object_get(scene, "active"))) {
            continue;
        }
        if (strcmp(name, wanted) == 0) {
            target->scene = (struct geometry){
                .min_x = member(scene, "min_x"),
                .min_z = member(scene, "min_z"),
                .width = member(scene, "width"),
                .depth = member(scene, "depth"),
            };
            return FOG_OK;
        }
        likely = text_resembles(wanted, name) ? name : likely;
    }
    if (likely != NULL) {
        return error_fail(error, FOG_NOT_FOUND, "there is no scene \"%s\"; did you mean \"%s\"?",
                          wanted, likely);
    }
    return error_fail(error, FOG_NOT_FOUND, "there is no scene \"%s\"; `fogctl scenes` lists them",
                      wanted);
}

enum fog_status target_open(struct target *target, const struct settings *settings,
                            struct fog_error *error)
{
    /* A stream of its own lets several runs share a daemon and a token. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char stream[NAME_SIZE];
    snprintf(stream, sizeof stream, "fogload-%" PRId64 ".%09ld-%d", (int64_t)now.tv_sec,
             now.tv_nsec, getpid());

    *target = (struct target){0};
    struct access access = {0};
    enum fog_status status = find_access(&access, settings, error);
    if (status == FOG_OK) {
        status = connect_to(target, &access, stream, error);
    }
    if (status != FOG_OK) {
        return status;
    }
    json_t *scenes = call(target, "scenes", NULL, error);
    status = scenes == NULL ? error->status : find_scene(target, scenes, settings->scene, error);
    json_decref(scenes);
    return status;
}

void target_close(struct target *target)
{
    fog_socket_close(target->socket);
    fog_client_destroy(target->client);
}
