/* The HTTP API's queries, from their parts to the calls that answer them. */
#include "net/query.h"

#include "fuzz/site.h"

/* CALL&NAME=VALUE&…, with its escapes already undone. Queries change nothing, so one site serves.
 */
static bool run_query(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    static struct service *service;
    if (service == NULL) {
        /* A tape of zeros has character 1 take a step in the inn. */
        service = site_open();
        session_play(&service, (struct bytes){(const uint8_t[]){0}, 1});
    }
    char *text = fuzz_text(input);
    const size_t size = strlen(text) + 1;
    for (char *mark = text; (mark = strchr(mark, '&')) != NULL;) {
        *mark++ = '\0';
    }
    const size_t name_size = strlen(text) + 1;
    const struct bytes query = {(const uint8_t *)text + name_size, size - name_size};
    struct fog_error error;
    char *arguments = NULL;
    json_t *answer = NULL;
    if (fuzz_is_accepted(query_to_arguments(query, &arguments, &error), &error)) {
        answer = site_call(service, text, arguments, true);
    }
    const bool is_answered = answer != NULL;
    json_decref(answer);
    free(arguments);
    free(text);
    return is_answered;
}

static void sow_queries(const struct fuzz_target *target, fuzz_sower *sower)
{
    static const char *const queries[] = {
        "status",
        "show&character=1",
        "top&scene=inn&limit=10",
        "awards&character=1&limit=5",
        "at&character=1&scene=inn&x=0.5&z=1e0&floor=0&instance=0",
        "remaining&character=1&scene=inn&region=yard&limit=3",
        "landmarks&scene=inn&character=1&after=well",
        "sight&scene=inn&x=3&y=0&z=3&radius=9&from_cell=0",
        "view&character=1&from_character=1",
        "walls&scene=inn&from_row=1&end_row=9",
        "doors&scene=inn&limit=2",
        "fixtures&scene=inn&after=0",
        "weather&scene=inn&x=9&z=6",
        "positions&scene=inn&x=0&z=0&width=9&depth=9",
        "cells&scene=inn&x=0&z=0&width=9&depth=9&step=2&character=1&planes=fog,visible,walls",
        "cells&scene=inn&x=1&z=1&width=9&depth=9&planes=explorable,light,glow,haze,layer:heat",
        "heatmap&scene=inn&max_age_ms=0",
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        sower(target, text_bytes(queries[i]));
    }
}

const struct fuzz_target query_targets[] = {
    {.name = "query", .run = run_query, .sow = sow_queries},
    {0},
};
