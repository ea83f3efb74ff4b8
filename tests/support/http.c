#include "support/http.h"

#include <stdlib.h>

#include "support/peer.h"
#include "support/test.h"

const char *http_address(const struct test_daemon *daemon)
{
    struct peer *admin = peer_open(daemon, NULL, NULL);
    const char *address = member_text(peer_call(admin, "status", "{}"), "http");
    peer_close(admin);
    return address;
}

const char *http_curl(const char *const *arguments)
{
    const struct outcome outcome = program_run(arguments);
    ck_assert_msg(outcome.exit_code == 0, "curl exited with %d: %s", outcome.exit_code,
                  outcome.err);
    return outcome.out;
}

const char *http_scrape(const char *address)
{
    return CURL(address, "/metrics", "--fail");
}

double http_metric(const char *scrape, const char *series)
{
    const char *start = test_format("\n%s ", series);
    const char *line = strstr(scrape, start);
    ck_assert_msg(line != NULL, "the scrape lacks %s", series);
    return strtod(line + strlen(start), NULL);
}
