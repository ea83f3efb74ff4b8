#include "fogload/calls.h"

#include <stdlib.h>

enum {
    CALLS_IN_FLIGHT = 256,
    PATIENCE_SECONDS = 15,
};

struct batch {
    struct line *line;
    const char *name;
    const json_t *arguments;
    json_t *answers; /* Holds null for each that is awaited. */
    size_t answered;
    uint32_t first_id; /* A client numbers its calls in order. */
    double heard_at;
};

static enum fog_status ask(struct batch *batch, struct fog_error *error)
{
    for (size_t i = json_array_size(batch->answers);
         i < json_array_size(batch->arguments) && i < batch->answered + CALLS_IN_FLIGHT; i++) {
        char *text = json_dumps(json_array_get(batch->arguments, i), JSON_COMPACT);
        uint32_t id = 0;
        const enum fog_status status =
            text == NULL || json_array_append_new(batch->answers, json_null()) != 0
                ? error_no_memory(error)
                : fog_call(batch->line->client, batch->name, text, &id, error);
        free(text);
        if (status != FOG_OK) {
            return status;
        }
        batch->first_id = i == 0 ? id : batch->first_id;
    }
    line_flush(batch->line);
    return FOG_OK;
}

static enum fog_status take_answers(struct batch *batch, struct fog_error *error)
{
    for (const struct fog_event *event; (event = fog_next_event(batch->line->client)) != NULL;) {
        if (event->type != FOG_EVENT_ANSWER) {
            continue;
        }
        if (event->status != FOG_OK) {
            return error_fail(error, event->status, "%s", event->message);
        }
        if (json_array_set_new(batch->answers, event->call - batch->first_id,
                               json_loads(event->text, 0, NULL)) != 0) {
            return error_fail(error, FOG_PROTOCOL, "the daemon's answer to \"%s\" is not JSON",
                              batch->name);
        }
        batch->answered++;
        batch->heard_at = network_now();
    }
    return network_now() - batch->heard_at < PATIENCE_SECONDS
               ? FOG_OK
               : error_fail(error, FOG_UNAVAILABLE, "%s did not answer \"%s\" in %d s",
                            batch->line->address->endpoint.url, batch->name, PATIENCE_SECONDS);
}

json_t *calls_make_each(struct line *line, const char *name, json_t *arguments,
                        struct fog_error *error)
{
    struct batch batch = {line, name, arguments, json_array(), .heard_at = network_now()};
    enum fog_status status = arguments && batch.answers ? FOG_OK : error_no_memory(error);
    while (status == FOG_OK && batch.answered < json_array_size(arguments) &&
           (status = ask(&batch, error)) == FOG_OK) {
        network_turn(line->network);
        status = take_answers(&batch, error);
    }
    json_decref(arguments);
    if (status != FOG_OK) {
        json_decref(batch.answers);
        return NULL;
    }
    return batch.answers;
}

json_t *calls_make(struct line *line, const char *name, json_t *arguments, struct fog_error *error)
{
    json_t *answers = calls_make_each(
        line, name, json_pack("[o]", arguments == NULL ? json_object() : arguments), error);
    json_t *answer = json_incref(json_array_get(answers, 0));
    json_decref(answers);
    return answer;
}
