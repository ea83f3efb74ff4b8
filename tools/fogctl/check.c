/* Lists the damage in the data folder's database or in a backup, and says what to do about it. */
#include "store/check.h"

#include <inttypes.h>

#include "fogctl/local.h"
#include "fogctl/print.h"

enum {
    MOST_FINDINGS = 1000 /* A ruined file has one for every row. The totals count them all. */
};

static void keep_finding(void *findings, const struct finding *finding)
{
    if (json_array_size(findings) == MOST_FINDINGS) {
        return;
    }
    /* Text from a damaged file may hold any bytes. */
    json_array_append_new(
        findings,
        json_pack("{s:o?, s:o?, s:o?, s:b, s:o}", "character",
                  finding->character ? json_sprintf("%" PRId64, finding->character) : NULL, "scene",
                  finding->scene ? local_describe_text(finding->scene) : NULL, "floor",
                  finding->scene ? json_integer(finding->floor) : NULL, "set_aside",
                  finding->is_set_aside, "problem", local_describe_text(finding->problem)));
}

static void print_report(const json_t *findings, const struct check_totals *totals)
{
    static const struct field fields[] = {
        {"CHARACTER", "character", STYLE_NUMBER}, {"SCENE", "scene", STYLE_TEXT},
        {"FLOOR", "floor", STYLE_NUMBER},         {"SET ASIDE", "set_aside", STYLE_TEXT},
        {"PROBLEM", "problem", STYLE_TEXT},       {0},
    };
    printf("Checked %" PRId64 " saved character%s, %" PRId64 " map%s, %" PRId64
           " award%s and %" PRId64 " journal row%s.\n",
           totals->characters, plural((uint64_t)totals->characters), totals->maps,
           plural((uint64_t)totals->maps), totals->awards, plural((uint64_t)totals->awards),
           totals->journal_rows, plural((uint64_t)totals->journal_rows));
    print_table(fields, findings, "No damage found.");
    if (totals->problems + totals->set_aside > MOST_FINDINGS) {
        printf("These are the first %d.\n", MOST_FINDINGS);
    }
    if (totals->set_aside > 0) {
        puts("What is set aside needs nothing more: it shows as fog until it is walked again.");
    }
}

static enum fog_status check_file(const struct invocation *invocation, const char *path,
                                  struct check_totals *totals, struct fog_error *error)
{
    json_t *findings = json_array();
    enum fog_status status = check_database(path, keep_finding, findings, totals, error);
    if (status == FOG_OK && invocation_has(invocation, OPTION_JSON)) {
        json_t *report = json_pack(
            "{s:o, s:b, s:I, s:I, s:I, s:I, s:I, s:I, s:O}", "file", local_describe_text(path),
            "ok", totals->problems == 0, "characters", (json_int_t)totals->characters, "maps",
            (json_int_t)totals->maps, "awards", (json_int_t)totals->awards, "journal_rows",
            (json_int_t)totals->journal_rows, "problems", (json_int_t)totals->problems, "set_aside",
            (json_int_t)totals->set_aside, "findings", findings);
        status = report != NULL ? FOG_OK : error_no_memory(error);
        print_json(report);
        json_decref(report);
    } else if (status == FOG_OK) {
        print_report(findings, totals);
    }
    json_decref(findings);
    return status;
}

enum fog_status command_check(const struct invocation *invocation, struct fog_error *error)
{
    struct folder folder;
    if (invocation->operand == NULL && local_find_folder(invocation, &folder, error) != FOG_OK) {
        return error->status;
    }
    const char *path = invocation->operand != NULL ? invocation->operand : folder.database;
    if (local_refuse_folder(path, error) != FOG_OK) {
        return error->status;
    }
    struct check_totals totals;
    const enum fog_status status = check_file(invocation, path, &totals, error);
    if (status != FOG_OK || totals.problems == 0) {
        return status;
    }
    return error_fail(
        error, FOG_DAMAGED, "%s has %" PRId64 " problem%s; %s", path, totals.problems,
        plural((uint64_t)totals.problems),
        invocation->operand != NULL
            ? "use another backup if you have one"
            : "fogd sets a map's damage aside when it next loads the map, as \"fogctl at\" makes "
              "it do; for anything else, or to get the ground back, use \"fogctl restore\"");
}
