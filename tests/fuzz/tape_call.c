#include <stdio.h>

#include "admin/handlers.h"
#include "fuzz/tape.h"

/* NULL leaves it out. */
static json_t *make_argument(struct bytes *tape, const char *name)
{
    const uint8_t choice = tape_byte(tape);
    if (choice >= TAPE_UNUSUAL) {
        const struct bytes text = tape_bytes(tape);
        return json_loadb((const char *)text.data, text.size, JSON_DECODE_ANY, NULL);
    }
    const bool is_rare = strstr(" group after before region ", name) != NULL && strlen(name) > 1;
    if (is_rare ? choice % 4 != 3 : choice % 16 == 15) {
        return NULL;
    }
    if (tape_is_text(name)) {
        const struct bytes text = tape_text(tape, name);
        json_t *value = json_stringn((const char *)text.data, text.size);
        return strcmp(name, "planes") == 0 ? json_pack("[s, o*]", "fog", value) : value;
    }
    return choice % 16 == 14 ? json_real(tape_float(tape, name))
                             : json_integer(tape_integer(tape, name));
}

void tape_call(struct bytes *tape, Fog__Call *call)
{
    static const struct call_handler *const changing[] = {
        &token_call, &reload_call, &kick_call, &rotate_call, &revoke_call, &backed_up_call};
    size_t reading = 0;
    while (reading_calls[reading] != NULL) {
        reading++;
    }
    const size_t index = tape_byte(tape) % (reading + COUNT_OF(changing));
    const struct call_handler *handler =
        index < reading ? reading_calls[index] : changing[index - reading];
    json_t *arguments = json_object();
    char name[32];
    int size = 0;
    for (const char *at = handler->arguments; sscanf(at, "%31s%n", name, &size) == 1; at += size) {
        json_object_set_new(arguments, name, make_argument(tape, name));
    }
    call->name = (char *)handler->name;
    call->arguments = json_dumps(arguments, JSON_COMPACT);
    json_decref(arguments);
}
