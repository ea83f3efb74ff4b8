#include "fogctl/command.h"

#include <string.h>

#include "base/text.h"

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_DATA] = {"data", VALUE_TEXT, "DIR",
                     .help = "The data folder; else FOG_DATA, ./fog-data or /var/lib/fogd"},
    [OPTION_CONNECT] = {"connect", VALUE_TEXT, "URL",
                        .help = "A daemon's network address, such as tcp://10.0.0.5:7460"},
    [OPTION_TOKEN_FILE] = {"token-file", VALUE_TEXT, "FILE",
                           .help = "Holds the token for --connect; else FOG_TOKEN does"},
    [OPTION_JSON] = {"json", .help = "Print one JSON value"},
    [OPTION_HELP] = {"help", .letter = 'h', .help = "Explain fogctl or a command"},
    [OPTION_VERSION] = {"version", .help = "Print the version"},

    [OPTION_ALL] = {"all", .help = "Leave nothing out"},
    [OPTION_CHARACTER] = {"character", VALUE_INTEGER, "ID", .least = 1, .most = INT64_MAX,
                          .help = "The character's id"},
    [OPTION_DATES] = {"dates", VALUE_CHOICE, "ORDER", CHOICES("dmy", "mdy"),
                      .help = "How to read 01/02/2024"},
    [OPTION_DECIMAL] = {"decimal", VALUE_CHOICE, "MARK", CHOICES("point", "comma"),
                        .help = "The decimal mark, to read 1,234 or 1.234"},
    [OPTION_FLOOR] = {"floor", VALUE_INTEGER, "N", .most = LIMIT_FLOORS - 1,
                      .help = "The floor, 0 by default"},
    [OPTION_FORMAT] = {"format", VALUE_CHOICE, "FORMAT",
                       CHOICES("raw", "snapshot", "texture", "picture"), .help = "What to write"},
    [OPTION_INSTANCE] = {"instance", VALUE_INTEGER, "N", .most = INT64_MAX,
                         .help = "The scene's instance, 0 by default"},
    [OPTION_KEY] = {"key", VALUE_KEY, "HEX",
                    .help = "The public key to trust, as \"fogctl status\" prints it"},
    [OPTION_LIFE] = {"life", VALUE_DURATION, "TIME",
                     .help = "How long it lasts, such as 15m or 30d; a day by default"},
    [OPTION_LIMIT] = {"limit", VALUE_INTEGER, "N", .least = 1, .most = INT64_MAX,
                      .help = "The most rows to list"},
    [OPTION_OUTPUT] = {"output", VALUE_TEXT, "FILE", .letter = 'o',
                       .help = "Where to write; - is standard output"},
    [OPTION_ROLE] = {"role", VALUE_CHOICE, "ROLE",
                     CHOICES("source", "player", "ledger", "support", "admin"),
                     .help = "What it may do"},
    [OPTION_SCENE] = {"scene", VALUE_NAME, "SCENE", .help = "The scene's name"},
    [OPTION_SUBJECT] = {"subject", VALUE_NAME, "NAME", .help = "Who it is for"},
    [OPTION_X] = {"x", VALUE_NUMBER, "X", .help = "Metres along X"},
    [OPTION_Z] = {"z", VALUE_NUMBER, "Z", .help = "Metres along Z"},
};

const struct command commands[] = {
    {"status", command_status, .summary = "Show the daemon's health and counts"},
    {"scenes", command_scenes, .summary = "List the scenes"},
    {"ingest", command_ingest, .summary = "Replay a CSV trace of positions",
     .operand = OPERAND_FILE, .required = {OPTION_SCENE},
     .optional = {OPTION_CHARACTER, OPTION_INSTANCE, OPTION_DECIMAL, OPTION_DATES},
     .details = "The header names time, character, x and z, and may name y, radius, teleported\n"
                "and blind. --character stands in for a missing column, and - reads standard\n"
                "input. The whole file is checked first: if a row is bad, nothing is ingested."},
    {"show", command_show, .summary = "Show a character's progress", .operand = OPERAND_CHARACTER},
    {"at", command_at, .summary = "Say whether a character has explored a position",
     .operand = OPERAND_CHARACTER, .required = {OPTION_SCENE, OPTION_X, OPTION_Z},
     .optional = {OPTION_FLOOR}},
    {"top", command_top, .summary = "List the characters with the most XP",
     .optional = {OPTION_SCENE, OPTION_LIMIT},
     .details = "Lists 10 by default, and at most 1000. With --scene, only its XP counts."},
    {"awards", command_awards, .summary = "List the ledger, or a character's part of it",
     .operand = OPERAND_CHARACTER, .may_omit_operand = true, .optional = {OPTION_LIMIT, OPTION_ALL},
     .details = "Oldest first. --limit keeps the newest N. A terminal gets the newest 20 unless\n"
                "you pass --all; a pipe, a file and --json get them all."},
    {"export", command_export, .summary = "Write a character's map to a file",
     .operand = OPERAND_CHARACTER, .required = {OPTION_SCENE, OPTION_FORMAT, OPTION_OUTPUT},
     .optional = {OPTION_FLOOR, OPTION_KEY},
     .details = "raw       A byte of fog for each cell, row by row from the least Z\n"
                "snapshot  One SignedSnapshot, for \"fogctl verify\" or a client\n"
                "texture   A PNG for a game: white, with the fog as alpha and +Z up\n"
                "picture   A PNG for a person: explored ground is light, and +Z is up"},
    {"verify", command_verify, .summary = "Check a snapshot's signature, with no daemon",
     .operand = OPERAND_FILE, .required = {OPTION_KEY}},
    {"token", command_token, .summary = "Print a token for a network peer",
     .required = {OPTION_ROLE},
     .optional = {OPTION_CHARACTER, OPTION_SUBJECT, OPTION_SCENE, OPTION_LIFE},
     .repeatable = OPTION_SCENE,
     .details = "A player's token needs --character. With --scene, it is good for those alone."},
    {"help", command_help, .summary = "Explain a command", .operand = OPERAND_COMMAND,
     .may_omit_operand = true},
    {0},
};

enum fog_status command_find(const char *name, const struct command **command,
                             struct fog_error *error)
{
    const char *meant = NULL;
    for (const struct command *each = commands; each->name != NULL; each++) {
        if (strcmp(name, each->name) == 0) {
            *command = each;
            return FOG_OK;
        }
        meant = meant == NULL && text_resembles(name, each->name) ? each->name : meant;
    }
    if (meant != NULL) {
        return error_fail(error, FOG_INVALID, "\"%s\" is not a command; did you mean %s?", name,
                          meant);
    }
    return error_fail(error, FOG_INVALID, "\"%s\" is not a command", name);
}
