/* What the command line and the environment ask of a run. */
#ifndef FOG_FOGLOAD_SETTINGS_H
#define FOG_FOGLOAD_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* The texts are borrowed, and NULL if not given. Exactly one of `data` and `url` is set. */
struct settings {
    const char *data;
    const char *url;
    const char *token;
    const char *token_file;
    const char *scene;
    const char *trace;
    int64_t characters; /* 0 leaves it to the movement. */
    int64_t first_character;
    double rate_hz; /* 0 for as fast as they are acknowledged. */
    double seconds;
    double warm_up_seconds;
    int64_t seed;
    bool wants_json;
    bool wants_help;
    bool wants_version;
};

extern const char settings_help[];

FOG_MUST_USE enum fog_status settings_parse(struct settings *settings, int argc, char **argv,
                                            struct fog_error *error);

#endif
