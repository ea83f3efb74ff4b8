#include "client/c/calls.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "client/c/send.h"
#include "wire/message.h"

enum {
    MAX_WAITING_CALLS = 1024,
    ENVELOPE_BYTES = 256, /* Room for the name and the id. */
    MAX_ARGUMENT_BYTES = LIMIT_FRAME_BYTES - ENVELOPE_BYTES,
};

struct waiting_call {
    struct link link;
    uint32_t id;
    char name[NAME_SIZE];
    char arguments[];
};

static struct waiting_call *call_of(struct link *link)
{
    return CONTAINER_OF(link, struct waiting_call, link);
}

static void forget(struct client_calls *calls, struct waiting_call *call)
{
    link_remove(&call->link);
    calls->count--;
    free(call);
}

static struct waiting_call *find(struct link *list, uint32_t id)
{
    LIST_EACH (at, list) {
        if (call_of(at)->id == id) {
            return call_of(at);
        }
    }
    return NULL;
}

void client_calls_init(struct client_calls *calls, struct client_events *events)
{
    *calls = (struct client_calls){.events = events};
    list_init(&calls->unsent);
    list_init(&calls->sent);
}

void client_calls_free(struct client_calls *calls)
{
    list_splice(&calls->sent, &calls->unsent);
    LIST_EACH (at, &calls->sent) {
        free(call_of(at));
    }
}

enum fog_status client_calls_add(struct client_calls *calls, const char *name,
                                 const char *arguments, uint32_t *id, struct fog_error *error)
{
    const enum fog_status status = text_check_name(name, "call name", error);
    if (status != FOG_OK) {
        return status;
    }
    const size_t size = strlen(arguments) + 1;
    if (size > MAX_ARGUMENT_BYTES) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the arguments of \"%s\" do not fit in a frame of 1 MiB; split the call",
                          name);
    }
    if (calls->count == MAX_WAITING_CALLS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "%d calls already await answers; poll until some have come",
                          MAX_WAITING_CALLS);
    }
    struct waiting_call *call = calloc(1, sizeof *call + size);
    if (call == NULL) {
        return error_no_memory(error);
    }
    calls->last_id = calls->last_id % UINT32_MAX + 1;
    *id = call->id = calls->last_id;
    text_copy(call->name, sizeof call->name, name);
    memcpy(call->arguments, arguments, size);
    list_append(&calls->unsent, &call->link);
    calls->count++;
    return FOG_OK;
}

void client_calls_abandon(struct client_calls *calls, uint32_t id)
{
    struct waiting_call *call = find(&calls->unsent, id);
    call = call == NULL ? find(&calls->sent, id) : call;
    if (call != NULL) {
        forget(calls, call);
    }
    client_events_drop_answer(calls->events, id);
}

static void fail(struct client_calls *calls, struct waiting_call *call,
                 const struct fog_error *error)
{
    const struct fog_event event = {.type = FOG_EVENT_ANSWER, .call = call->id};
    client_events_push(calls->events, event, error);
    forget(calls, call);
}

void client_calls_write(struct client_calls *calls, struct client_pace *pace, struct buffer *out,
                        size_t enough_bytes)
{
    LIST_EACH (at, &calls->unsent) {
        if (out->size >= enough_bytes || client_pace_allowance(pace) == 0) {
            return;
        }
        struct waiting_call *waiting = call_of(at);
        if (pace->is_player && strlen(waiting->arguments) > PACE_FRAME_BYTES - ENVELOPE_BYTES) {
            struct fog_error error;
            error_set(&error, FOG_OVER_LIMIT,
                      "the arguments of \"%s\" do not fit in a player's frame of 16 KiB",
                      waiting->name);
            fail(calls, waiting, &error);
            continue;
        }
        Fog__Call call = FOG__CALL__INIT;
        call.id = waiting->id;
        call.name = waiting->name;
        call.arguments = waiting->arguments;
        CLIENT_SEND(out, CALL, call, &call);
        client_pace_spend(pace, PACE_REQUEST_UNITS);
        list_append(&calls->sent, &waiting->link);
    }
}

enum fog_status client_calls_receive(struct client_calls *calls, const Fog__Answer *answer,
                                     struct fog_error *error)
{
    struct waiting_call *call = find(&calls->sent, answer->id);
    if (call == NULL) {
        return FOG_OK;
    }
    struct fog_error failure = {0};
    if (answer->error != NULL) {
        message_to_error(answer->error, &failure);
    }
    const struct fog_event event = {
        .type = FOG_EVENT_ANSWER, .call = call->id, .text = answer->json};
    if (!client_events_push(calls->events, event, &failure)) {
        return error_no_memory(error);
    }
    forget(calls, call);
    return FOG_OK;
}

void client_calls_disconnect(struct client_calls *calls, const struct fog_error *cause,
                             bool is_final)
{
    LIST_EACH (at, &calls->sent) {
        struct fog_error error;
        error_set(&error, FOG_UNAVAILABLE, "\"%s\" was cut off, and may or may not have run: %s",
                  call_of(at)->name, cause->message);
        fail(calls, call_of(at), &error);
    }
    if (is_final) {
        LIST_EACH (at, &calls->unsent) {
            fail(calls, call_of(at), cause);
        }
    }
}
