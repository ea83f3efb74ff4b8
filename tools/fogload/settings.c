#include "fogload/settings.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "client/c/endpoint.h"

enum {
    MAX_CHARACTERS = 10000000,
    MAX_SECONDS = 7 * 24 * 3600,
    MAX_RATE_HZ = 1000, /* Times are whole milliseconds. */
};

const char settings_help[] =
    "Usage: fogload (--data DIR | --connect URL --token T) --scene S [OPTION]...\n"
    "Reports moving characters to a fogd, and measures how fast they are acknowledged.\n"
    "They earn real maps and XP, so use a test realm.\n"
    "\n"
    "  --data DIR            the daemon's data folder, for its address and a token ($FOG_DATA)\n"
    "  --connect URL         tcp://HOST:PORT, HOST:PORT or unix:PATH\n"
    "  --token T             a source's token ($FOG_TOKEN keeps it out of the process list)\n"
    "  --token-file FILE     the same, from a file\n"
    "  --scene S             where they move\n"
    "  --characters N        how many (1000, or as many as the trace has)\n"
    "  --first-character ID  the lowest of their ids (1)\n"
    "  --rate HZ             samples a second for each (as fast as they are acknowledged)\n"
    "  --seconds T           how long to measure (10)\n"
    "  --warm-up T           how long to run before measuring (0)\n"
    "  --seed K              the same seed gives the same movement (1)\n"
    "  --trace FILE          recorded movement, as CSV, in place of the simulated walk\n"
    "  --json                print the summary as JSON\n"
    "  --help, --version\n"
    "\n"
    "Ctrl-C ends the run early, with its summary. Exit status: 0 no errors, 1 failure, 2 usage.\n";

static const struct option known[] = {
    {"data", required_argument, NULL, 'd'},
    {"connect", required_argument, NULL, 'c'},
    {"token", required_argument, NULL, 't'},
    {"token-file", required_argument, NULL, 'T'},
    {"scene", required_argument, NULL, 's'},
    {"characters", required_argument, NULL, 'n'},
    {"first-character", required_argument, NULL, 'f'},
    {"rate", required_argument, NULL, 'r'},
    {"seconds", required_argument, NULL, 'l'},
    {"warm-up", required_argument, NULL, 'w'},
    {"seed", required_argument, NULL, 'k'},
    {"trace", required_argument, NULL, 'm'},
    {"json", no_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static enum fog_status read_whole(const char *name, int64_t least, int64_t most, int64_t *value,
                                  struct fog_error *error)
{
    if (!text_to_int64(optarg, value) || *value < least || *value > most) {
        return error_fail(error, FOG_INVALID,
                          "--%s is \"%s\", not a whole number from %" PRId64 " to %" PRId64, name,
                          optarg, least, most);
    }
    return FOG_OK;
}

static enum fog_status read_number(const char *name, double least, double most, double *value,
                                   struct fog_error *error)
{
    if (!text_to_double(optarg, value) || *value < least || *value > most) {
        return error_fail(error, FOG_INVALID, "--%s is \"%s\", not a number from %g to %g", name,
                          optarg, least, most);
    }
    return FOG_OK;
}

static enum fog_status take(struct settings *settings, int option, struct fog_error *error)
{
    switch (option) {
    case 'n':
        return read_whole("characters", 1, MAX_CHARACTERS, &settings->characters, error);
    case 'f':
        return read_whole("first-character", 1, INT64_MAX - INT32_MAX, &settings->first_character,
                          error);
    case 'k':
        return read_whole("seed", 0, INT64_MAX, &settings->seed, error);
    case 'r':
        return read_number("rate", 0.001, MAX_RATE_HZ, &settings->rate_hz, error);
    case 'l':
        return read_number("seconds", 0.001, MAX_SECONDS, &settings->seconds, error);
    case 'w':
        return read_number("warm-up", 0, MAX_SECONDS, &settings->warm_up_seconds, error);
    default:
        settings->data = option == 'd' ? optarg : settings->data;
        settings->url = option == 'c' ? optarg : settings->url;
        settings->token = option == 't' ? optarg : settings->token;
        settings->token_file = option == 'T' ? optarg : settings->token_file;
        settings->scene = option == 's' ? optarg : settings->scene;
        settings->trace = option == 'm' ? optarg : settings->trace;
        settings->wants_json |= option == 'j';
        settings->wants_help |= option == 'h';
        settings->wants_version |= option == 'v';
        return FOG_OK;
    }
}

static enum fog_status refuse_option(const char *typed, struct fog_error *error)
{
    if (strncmp(typed, "--", 2) != 0) {
        return error_fail(error, FOG_INVALID, "-%c is not an option", optopt);
    }
    /* The value is left out of the message, since it may be a token. */
    char name[64];
    text_copy(name, sizeof name, typed + 2);
    name[strcspn(name, "=")] = '\0';
    for (const struct option *option = known; option->name != NULL; option++) {
        if (strcmp(name, option->name) == 0) {
            return error_fail(error, FOG_INVALID, "--%s takes no value", name);
        }
        if (text_resembles(name, option->name)) {
            return error_fail(error, FOG_INVALID, "--%s is not an option; did you mean --%s?", name,
                              option->name);
        }
    }
    return error_fail(error, FOG_INVALID, "--%s is not an option", name);
}

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value == NULL || value[0] == '\0' ? NULL : value;
}

static enum fog_status complete(struct settings *settings, struct fog_error *error)
{
    if (settings->url == NULL && settings->data == NULL) {
        settings->data = from_environment("FOG_DATA");
    }
    if ((settings->url == NULL) == (settings->data == NULL)) {
        return error_fail(error, FOG_INVALID, "give either --data DIR or --connect URL");
    }
    struct endpoint endpoint;
    if (settings->url != NULL && endpoint_parse(&endpoint, settings->url, error) != FOG_OK) {
        return FOG_INVALID;
    }
    const int tokens = (settings->token != NULL) + (settings->token_file != NULL);
    if (tokens > (settings->url != NULL)) {
        return error_fail(error, FOG_INVALID,
                          "give one token with --connect, and none with --data");
    }
    if (settings->url != NULL && tokens == 0) {
        settings->token = from_environment("FOG_TOKEN");
        if (settings->token == NULL && strncmp(settings->url, "unix:", 5) != 0) {
            return error_fail(error, FOG_INVALID,
                              "--connect needs --token, --token-file or FOG_TOKEN; `fogctl token "
                              "--role source` prints one");
        }
    }
    if (settings->scene == NULL) {
        return error_fail(error, FOG_INVALID, "--scene is needed; `fogctl scenes` lists them");
    }
    return FOG_OK;
}

enum fog_status settings_parse(struct settings *settings, int argc, char **argv,
                               struct fog_error *error)
{
    *settings = (struct settings){.first_character = 1, .seconds = 10, .seed = 1};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == '?') {
            return refuse_option(argv[optind - 1], error);
        }
        if (option == ':') {
            return error_fail(error, FOG_INVALID, "%s needs a value", argv[optind - 1]);
        }
        if (take(settings, option, error) != FOG_OK) {
            return FOG_INVALID;
        }
    }
    if (optind < argc) {
        return error_fail(error, FOG_INVALID,
                          "\"%.24s\" belongs to no option; quote a value that has spaces",
                          argv[optind]);
    }
    return settings->wants_help || settings->wants_version ? FOG_OK : complete(settings, error);
}
