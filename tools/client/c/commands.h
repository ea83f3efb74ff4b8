/* What the commands that travel as parcels share. */
#ifndef FOG_CLIENT_COMMANDS_H
#define FOG_CLIENT_COMMANDS_H

#include "client/c/client.h"

#define COMMAND(CASE, member, action)                                                              \
    (&(Fog__Command){.base = PROTOBUF_C_MESSAGE_INIT(&fog__command__descriptor),                   \
                     .action_case = FOG__COMMAND__ACTION_##CASE,                                   \
                     .member = (action)})

/* `character` is the one that a refusal names, or 0. */
static inline enum fog_status queue(struct fog_client *client, Fog__Command *command,
                                    int64_t character, struct fog_error *error)
{
    command->by = client->by;
    const enum fog_status status = client_check_running(client, error);
    return status != FOG_OK ? status
                            : client_stream_command(&client->stream, command, character, error);
}

static inline enum fog_status take_name(char **to, const char *name, const char *what,
                                        struct fog_error *error)
{
    *to = (char *)(name == NULL ? "" : name);
    return text_check_name(*to, what, error);
}

static inline enum fog_status take_names(char **scene_to, const char *scene, char **id_to,
                                         const char *id, const char *what, struct fog_error *error)
{
    const enum fog_status status = take_name(scene_to, scene, "scene name", error);
    return status != FOG_OK ? status : take_name(id_to, id, what, error);
}

#endif
