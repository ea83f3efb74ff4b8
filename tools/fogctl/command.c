#include "fogctl/command.h"

#include <string.h>

#include "base/text.h"

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define HISTORY_DETAILS                                                                            \
    "Oldest first. --limit keeps the newest N. A terminal gets the newest 20 unless\n"             \
    "you pass --all; a pipe, a file and --json get them all."

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_DATA] = {"data", VALUE_TEXT, "DIR",
                     .help = "The data folder; else FOG_DATA, ./fog-data or /var/lib/fogd"},
    [OPTION_CONNECT] = {"connect", VALUE_TEXT, "URL",
                        .help = "A daemon's network address, such as tcp://10.0.0.5:7460"},
    [OPTION_TOKEN_FILE] = {"token-file", VALUE_TEXT, "FILE",
                           .help = "Holds the token for --connect; else FOG_TOKEN does"},
    [OPTION_CA_FILE] = {"ca-file", VALUE_TEXT, "FILE",
                        .help = "Whom to trust for wss://, in place of the system's authorities"},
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
    [OPTION_KEEP] = {"keep", VALUE_INTEGER, "N", .least = 1, .most = INT32_MAX,
                     .help = "Remove all but the newest N backups from the folder"},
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
    [OPTION_SECONDS] = {"seconds", VALUE_INTEGER, "N", .least = 1, .most = INT32_MAX,
                        .help = "End after this long"},
    [OPTION_SPEED] = {"speed", VALUE_NUMBER, "M/S",
                      .help = "The top speed of a player who reports"},
    [OPTION_SUBJECT] = {"subject", VALUE_NAME, "NAME", .help = "Whose token it is"},
    [OPTION_X] = {"x", VALUE_NUMBER, "X", .help = "Metres along X"},
    [OPTION_YES] = {"yes", .letter = 'y', .help = "Replace what is there"},
    [OPTION_Z] = {"z", VALUE_NUMBER, "Z", .help = "Metres along Z"},
};

const struct option_spec operand_specs[OPERAND_COUNT] = {
    [OPERAND_FILE] = {"a file", VALUE_TEXT, .placeholder = "FILE"},
    [OPERAND_COMMAND] = {"a command", VALUE_TEXT, .placeholder = "COMMAND"},
    [OPERAND_CHARACTER] = {"a character's id", VALUE_INTEGER, "ID", .least = 1, .most = INT64_MAX},
    [OPERAND_PEER] = {"a peer's number", VALUE_INTEGER, "PEER", .least = 1, .most = INT64_MAX},
    [OPERAND_KEY_KIND] = {"a kind of key", VALUE_CHOICE, "snapshot|token",
                          CHOICES("snapshot", "token")},
    [OPERAND_KEY_ID] = {"a key's id", VALUE_NAME, .placeholder = "KEY"},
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
     .details = HISTORY_DETAILS},
    {"export", command_export, .summary = "Write a character's map to a file",
     .operand = OPERAND_CHARACTER, .required = {OPTION_SCENE, OPTION_FORMAT, OPTION_OUTPUT},
     .optional = {OPTION_FLOOR, OPTION_KEY},
     .details = "raw       A byte of fog for each cell, row by row from the least Z\n"
                "snapshot  One SignedSnapshot, for \"fogctl verify\" or a client\n"
                "texture   A PNG for a game: white, with the fog as alpha and +Z up\n"
                "picture   A PNG for a person: explored ground is light, and +Z is up"},
    {"verify", command_verify, .summary = "Check a snapshot's signature", .operand = OPERAND_FILE,
     .optional = {OPTION_KEY}, .repeatable = OPTION_KEY,
     .details = "With --key it needs no daemon. Without, it trusts all of the daemon's keys, so\n"
                "a snapshot from before a rotation is still good."},
    {"token", command_token, .summary = "Print a token for a network peer",
     .required = {OPTION_ROLE},
     .optional = {OPTION_CHARACTER, OPTION_SUBJECT, OPTION_SCENE, OPTION_LIFE, OPTION_SPEED,
                  OPTION_X, OPTION_Z},
     .repeatable = OPTION_SCENE,
     .details = "A player's token needs --character. With --scene, it is good for those alone.\n"
                "--speed lets a player report its own moves, from --x and --z in its one scene."},
    {"watch", command_watch, .summary = "Show rates and awards as they happen",
     .optional = {OPTION_SECONDS},
     .details = "Runs until interrupted, and carries on when the daemon restarts. --json prints\n"
                "one object a line."},
    {"suspects", command_suspects,
     .summary = "List the players who moved too far, and the evidence",
     .operand = OPERAND_CHARACTER, .may_omit_operand = true, .optional = {OPTION_LIMIT},
     .details =
         "Lists the latest 100 by default, and at most 1000, each with its latest incident.\n"
         "With an ID, it lists that character's latest 16 incidents."},
    {"peers", command_peers, .summary = "List the connections"},
    {"kick", command_kick, .summary = "Disconnect a peer, or all of a subject's",
     .operand = OPERAND_PEER, .may_omit_operand = true, .optional = {OPTION_SUBJECT},
     .details = "PEER is a number from \"fogctl peers\". A kicked client does not reconnect by\n"
                "itself, but its token stays valid."},
    {"reload", command_reload, .summary = "Reread the config, with no peer dropped",
     .details = "A bad config is refused, and the old one stays."},
    {"audit", command_audit, .summary = "List the admin changes, and who made them",
     .optional = {OPTION_LIMIT, OPTION_ALL}, .details = HISTORY_DETAILS},
    {"keys", command_keys, .summary = "List the keys that sign snapshots and tokens"},
    {"rotate", command_rotate, .summary = "Start signing snapshots, or tokens, with a new key",
     .operand = OPERAND_KEY_KIND, .details = "Whatever the earlier keys signed stays valid."},
    {"revoke", command_revoke, .summary = "Void every token that an earlier key signed",
     .operand = OPERAND_KEY_ID,
     .details = "KEY is an id from \"fogctl keys\". The peers that it let in are disconnected."},
    {"backup", command_backup, .summary = "Copy the database and the keys into one file",
     .operand = OPERAND_FILE, .is_local = true, .optional = {OPTION_KEEP, OPTION_YES},
     .details = "The daemon may be running or not. If FILE is a folder, the backup gets a dated\n"
                "name in it. A backup holds the secret keys, so guard it as you do them."},
    {"restore", command_restore, .summary = "Go back to a backup", .operand = OPERAND_FILE,
     .is_local = true, .optional = {OPTION_YES},
     .details = "The daemon may be running or not, and the data folder may be new. It asks first,\n"
                "unless you pass --yes."},
    {"check", command_check, .summary = "Look for damage in the database, or in a backup",
     .operand = OPERAND_FILE, .may_omit_operand = true, .is_local = true,
     .details = "It only reads. The exit code is 1 for damage that is not yet set aside."},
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
