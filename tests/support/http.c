#include "support/http.h"

#include <dirent.h>
#include <netinet/in.h>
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

int http_dial(const char *address, const char *text)
{
    const struct sockaddr_in to = {.sin_family = AF_INET,
                                   .sin_port =
                                       htons((uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10)),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(connect(descriptor, (const struct sockaddr *)&to, sizeof to), 0);
    http_send(descriptor, text);
    return descriptor;
}

void http_send(int descriptor, const char *text)
{
    ck_assert_int_eq(send(descriptor, text, strlen(text), MSG_NOSIGNAL), (ssize_t)strlen(text));
}

int http_count_descriptors(pid_t pid)
{
    DIR *folder = opendir(test_format("/proc/%d/fd", pid));
    ck_assert_ptr_nonnull(folder);
    int count = 0;
    while (readdir(folder) != NULL) {
        count++;
    }
    closedir(folder);
    return count;
}
