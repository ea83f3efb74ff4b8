/* A real scrape, the alerts, the dashboard and their manual agree, and promtool accepts them. */
#include "support/http.h"
#include "support/test.h"

#define ALERTS "deploy/prometheus/alerts.yml"
#define CASES "tests/fixtures/alert-cases.yml"
#define DASHBOARD "deploy/grafana/dashboard.json"
#define MANUAL "docs/monitoring.md"
#define PROMTOOL(input_path, ...) promtool(ARGUMENTS("promtool", __VA_ARGS__), input_path)

static const char *promtool(const char *const *arguments, const char *input_path)
{
    const struct outcome outcome = program_finish(program_start(arguments, input_path));
    ck_assert_msg(outcome.exit_code == 0, "promtool: %.1500s%.1500s", outcome.out, outcome.err);
    return outcome.out;
}

static const char *take_scrape(void)
{
    struct test_daemon daemon = daemon_start(NULL);
    const char *scrape = http_scrape(http_address(&daemon));
    daemon_stop(&daemon);
    return scrape;
}

/* The next name that follows `lead` in the text, which moves past it. NULL if there is none. */
static const char *next_name(const char **text, const char *lead)
{
    const char *name = strstr(*text, lead);
    if (name == NULL) {
        return NULL;
    }
    name += strlen(lead);
    *text = name + strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return test_format("%.*s", (int)(*text - name), name);
}

START_TEST(promtool_accepts_a_scrape)
{
    PROMTOOL(test_write("scrape", take_scrape()), "check", "metrics");
}
END_TEST

static void check_metrics_exist(const char *path, const char *prefix, const char *scrape)
{
    const char *text = test_read(path);
    ASSERT_CONTAINS(text, prefix);
    for (const char *name; (name = next_name(&text, prefix)) != NULL;) {
        ck_assert_msg(strstr(scrape, test_format(" %s%s ", prefix, name)) != NULL ||
                          strstr(scrape, test_format("\n%s%s{", prefix, name)) != NULL,
                      "%s names %s%s, which is not in a scrape", path, prefix, name);
    }
}

START_TEST(every_metric_that_is_named_exists_and_every_one_is_in_the_manual)
{
    const char *scrape = take_scrape();
    const char *const paths[] = {ALERTS, DASHBOARD, MANUAL};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        check_metrics_exist(paths[i], "fogd_", scrape);
        check_metrics_exist(paths[i], "process_", scrape);
    }
    const char *manual = test_read(MANUAL);
    for (const char *name; (name = next_name(&scrape, "# TYPE ")) != NULL;) {
        ck_assert_msg(strstr(manual, test_format("`%s`", name)), "the manual lacks %s", name);
    }
}
END_TEST

START_TEST(alerts_fire_when_they_should_and_only_then)
{
    PROMTOOL(NULL, "check", "rules", "--lint-fatal", ALERTS);
    PROMTOOL(NULL, "test", "rules", CASES);
}
END_TEST

START_TEST(every_alert_has_an_action_a_case_and_a_line_in_the_manual)
{
    const char *alerts = test_read(ALERTS);
    ASSERT_CONTAINS(alerts, "- alert: ");
    for (const char *name; (name = next_name(&alerts, "- alert: ")) != NULL;) {
        const char *action = strstr(alerts, " action: ");
        const char *next = strstr(alerts, "- alert: ");
        ck_assert_msg(action != NULL && (next == NULL || action < next), "%s has no action", name);
        ASSERT_CONTAINS(test_read(CASES), test_format("\"%s\"", name));
        ASSERT_CONTAINS(test_read(MANUAL), test_format("`%s`", name));
    }
}
END_TEST

/* As a recording rule, with Grafana's variable filled in. */
static json_t *rule_of(const json_t *target, size_t number)
{
    static const char variable[] = "$__rate_interval";
    const char *query = member_text(target, "expr");
    for (const char *at; (at = strstr(query, variable)) != NULL;) {
        query = test_format("%.*s5m%s", (int)(at - query), query, at + strlen(variable));
    }
    return json_pack("{s:s, s:s}", "record", test_format("query%zu", number), "expr", query);
}

START_TEST(the_dashboards_queries_parse)
{
    json_t *dashboard = json_load_file(DASHBOARD, JSON_REJECT_DUPLICATES, NULL);
    const json_t *panels = json_object_get(dashboard, "panels");
    json_t *rules = json_array();
    for (size_t i = 0; i < json_array_size(panels); i++) {
        const json_t *targets = json_object_get(json_array_get(panels, i), "targets");
        for (size_t j = 0; j < json_array_size(targets); j++) {
            json_array_append_new(rules,
                                  rule_of(json_array_get(targets, j), json_array_size(rules)));
        }
    }
    ck_assert_uint_gt(json_array_size(rules), 0);
    json_t *file = json_pack("{s:[{s:s, s:o}]}", "groups", "name", "dashboard", "rules", rules);
    ck_assert_int_eq(json_dump_file(file, test_path("rules.yml"), 0), 0);
    ASSERT_CONTAINS(PROMTOOL(NULL, "check", "rules", test_path("rules.yml")),
                    test_format("%zu rules found", json_array_size(rules)));
    json_decref(file);
    json_decref(dashboard);
}
END_TEST

TEST_MAIN(promtool_accepts_a_scrape,
          every_metric_that_is_named_exists_and_every_one_is_in_the_manual,
          alerts_fire_when_they_should_and_only_then,
          every_alert_has_an_action_a_case_and_a_line_in_the_manual, the_dashboards_queries_parse)
