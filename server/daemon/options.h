/* The command line, and the config that it names and overrides. */
#ifndef FOG_DAEMON_OPTIONS_H
#define FOG_DAEMON_OPTIONS_H

#include "formats/config.h"

enum {
    EXIT_USAGE = 2
};

/* Each text is NULL if it was not given. */
struct options {
    const char *config;
    const char *data;
    const char *listen;
    const char *http;
    const char *https;
    bool only_checks;
};

/* Exits after --help, --version or wrong usage. */
struct options options_parse(int count, char **arguments);

FOG_MUST_USE enum fog_status options_load_config(const struct options *options,
                                                 struct config *config, struct fog_error *error);

#endif
