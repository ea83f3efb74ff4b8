/* The https entrance and its certificate. */
#include <openssl/ssl.h>
#include <signal.h>
#include <time.h>

#include "net/tls.h"
#include "support/http.h"
#include "support/test.h"
#include "support/tunnel.h"

#define SCENE "[scene land]\nwidth = 1000\ndepth = 1000\n"
#define EXPIRY "fogd_tls_certificate_expiry_timestamp_seconds"
#define OPENSSL(...) program_run(ARGUMENTS("/usr/bin/openssl", __VA_ARGS__))

/* With curl, which trusts only the given certificate. */
#define FETCH(address, path, trusted, ...)                                                         \
    program_run(ARGUMENTS("/usr/bin/curl", "-q", "-sSi", "--noproxy", "*", "--cacert",             \
                          test_path(trusted), test_format("https://%s%s", address, path),          \
                          __VA_ARGS__))

static const char *contents(const char *name)
{
    return test_read(test_path(name));
}

static void install(const char *certificate, const char *key)
{
    test_write("site.crt", certificate);
    test_write("site.key", key);
}

static struct test_daemon start(void)
{
    tunnel_make_certificate("first", "ec", 30);
    install(contents("first.crt"), contents("first.key"));
    return daemon_start(ALL_ENTRANCES SCENE);
}

START_TEST(the_public_entrance_has_health_checks_but_no_metrics)
{
    struct test_daemon daemon = start();
    const char *https = tunnel_address(&daemon, ENTRANCE_HTTPS);
    ASSERT_CONTAINS(FETCH(https, "/healthz", "first.crt", "--http2").out, "HTTP/1.1 200");
    ASSERT_CONTAINS(FETCH(https, "/readyz", "first.crt", NULL).out, "\r\n\r\nready\n");
    const char *refusal = FETCH(https, "/metrics", "first.crt", NULL).out;
    ASSERT_CONTAINS(refusal, "HTTP/1.1 404");
    ck_assert_ptr_null(strstr(refusal, "metrics"));
    ASSERT_CONTAINS(daemon_stop(&daemon), test_format(", HTTPS %s; ", https));
}
END_TEST

START_TEST(it_speaks_tls_1_2_and_1_3_on_the_cheapest_curve_and_nothing_older)
{
    struct test_daemon daemon = start();
    const char *https = tunnel_address(&daemon, ENTRANCE_HTTPS);
    const char *const versions[][2] = {{"-tls1_2", "TLSv1.2"}, {"-tls1_3", "TLSv1.3"}};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const char *said =
            OPENSSL("s_client", "-connect", https, versions[i][0], "-servername", "fog.example",
                    "-groups", "P-384:X25519:P-256", "-alpn", "h2,http/1.1")
                .out;
        ASSERT_CONTAINS(said, test_format("New, %s", versions[i][1]));
        ASSERT_CONTAINS(said, "Temp Key: X25519");
        ASSERT_CONTAINS(said, "ALPN protocol: http/1.1");
    }
    ASSERT_CONTAINS(
        OPENSSL("s_client", "-connect", https, "-tls1_1", "-cipher", "ALL@SECLEVEL=0").err,
        "alert protocol version");
    daemon_stop(&daemon);
}
END_TEST

static double days_left(const struct test_daemon *daemon)
{
    return (http_metric(http_scrape(http_address(daemon)), EXPIRY) - (double)time(NULL)) / 86400;
}

START_TEST(a_reload_or_sighup_swaps_the_certificate_and_drops_nobody)
{
    struct test_daemon daemon = start();
    const char *https = tunnel_address(&daemon, ENTRANCE_HTTPS);
    struct peer *peer =
        tunnel_open(&daemon, ENTRANCE_HTTPS, peer_token(&daemon, "source", NULL), NULL)->peer;
    ck_assert_double_eq_tol(days_left(&daemon), 30, 0.1);

    /* Another kind of key, all in one file and with Windows line ends. */
    tunnel_make_certificate("second", "rsa:2048", 90);
    const char *both = test_format("%s%s%s", contents("second.key"), contents("second.crt"),
                                   contents("first.crt"));
    both = program_run(ARGUMENTS("/bin/sed", "s/$/\\r/", test_write("both", both))).out;
    install(both, both);
    ck_assert_int_eq(FOGCTL(&daemon, "reload").exit_code, 0);
    ck_assert_int_eq(FETCH(https, "/healthz", "second.crt", NULL).exit_code, 0);
    ASSERT_CONTAINS(OPENSSL("s_client", "-connect", https).out, " 1 s:CN");
    ck_assert_double_eq_tol(days_left(&daemon), 90, 0.1);
    peer_ping(peer);

    install(contents("first.crt"), contents("first.key"));
    ck_assert_int_eq(kill(daemon.program.pid, SIGHUP), 0);
    WAIT_UNTIL(days_left(&daemon) < 31);
    ck_assert_int_eq(FETCH(https, "/healthz", "first.crt", NULL).exit_code, 0);
    ck_assert_int_ne(FETCH(https, "/healthz", "second.crt", NULL).exit_code, 0);
    peer_ping(peer);
    daemon_stop(&daemon);
}
END_TEST

static void check_refused(const struct test_daemon *daemon, const char *cause)
{
    const struct outcome outcomes[] = {
        FOGCTL(daemon, "reload"),
        program_run(ARGUMENTS("fogd", "--config", daemon->config_path, "--check"))};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        ck_assert_int_eq(outcomes[i].exit_code, 1);
        ASSERT_CONTAINS(outcomes[i].err, cause);
    }
    ck_assert_int_eq(
        FETCH(tunnel_address(daemon, ENTRANCE_HTTPS), "/healthz", "first.crt", NULL).exit_code, 0);
}

START_TEST(a_bad_pair_is_refused_with_its_cause_and_the_old_one_stays)
{
    struct test_daemon daemon = start();
    tunnel_make_certificate("other", "ec", 30);
    tunnel_make_certificate("short", "rsa:512", 30);
    tunnel_make_certificate("stale", "ec", -1);
    const char *certificate = contents("other.crt");
    const char *key = contents("other.key");
    const char *locked =
        OPENSSL("pkey", "-in", test_path("other.key"), "-aes128", "-passout", "pass:secret").out;
    const char *const cases[][3] = {
        {certificate, contents("first.key"), "site.key: the key does not match"},
        {certificate, contents("short.key"), "site.key: the key does not match"},
        {key, certificate, "site.crt: it holds no PEM certificate"},
        {certificate, "", "site.key: it holds no whole PEM private key"},
        {test_format("%s%.200s", certificate, certificate), key, "certificate 2 is damaged"},
        {certificate, locked, "passphrase"},
        {contents("short.crt"), contents("short.key"), "key too small"},
        {contents("stale.crt"), contents("stale.key"), "site.crt: the certificate expired on 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        install(cases[i][0], cases[i][1]);
        check_refused(&daemon, cases[i][2]);
    }
    ck_assert_int_eq(remove(test_path("site.key")), 0);
    check_refused(&daemon, "site.key: cannot read it: No such file");
    const char *config = strrchr(daemon.config_path, '/') + 1;
    test_write(config, "[server]\ntls_certificate = site.crt\n" SCENE);
    check_refused(&daemon, "tls_key is missing");
    test_write(config, "[server]\nhttps = 127.0.0.1:0\n" SCENE);
    check_refused(&daemon, "https needs a certificate");

    /* The entrance stays open until a restart, so it cannot lose its certificate. */
    test_write(config, SCENE);
    ASSERT_CONTAINS(FOGCTL(&daemon, "reload").err, "https needs a certificate");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_start_needs_a_certificate_but_not_a_fresh_one)
{
    const struct outcome outcome =
        program_run(ARGUMENTS("fogd", "--data", test_path("data"), "--listen", "off", "--http",
                              "off", "--https", "127.0.0.1:0"));
    ck_assert_int_eq(outcome.exit_code, 1);
    ASSERT_CONTAINS(outcome.err, "set tls_certificate and tls_key");

    tunnel_make_certificate("site", "ec", -1);
    struct test_daemon daemon = daemon_start(ALL_ENTRANCES SCENE);
    ASSERT_CONTAINS(daemon_stop(&daemon), "the certificate expired on");
}
END_TEST

START_TEST(a_handshake_waits_out_a_spent_turn_but_a_connection_does_not)
{
    struct fog_error error;
    struct certificate certificate;
    tunnel_make_certificate("site", "ec", 30);
    ASSERT_OK(certificate_read(&certificate, test_path("site.crt"), test_path("site.key"), &error));
    struct tls tls = {.certificate = &certificate, .turn_ends_ns = 1};
    SSL_CTX *server_context = SSL_CTX_new(TLS_server_method());
    SSL_CTX *client_context = SSL_CTX_new(TLS_client_method());
    ck_assert(tls_configure(&tls, server_context));
    SSL *server = SSL_new(server_context);
    SSL *client = SSL_new(client_context);
    BIO *ends[2];
    ck_assert(BIO_new_bio_pair(&ends[0], 0, &ends[1], 0));
    SSL_set_bio(server, ends[0], ends[0]);
    SSL_set_bio(client, ends[1], ends[1]);

    SSL_connect(client);
    ck_assert_int_eq(SSL_get_error(server, SSL_accept(server)), SSL_ERROR_WANT_READ);
    ck_assert(BIO_ctrl_pending(ends[1]) == 0 && tls_is_behind(&tls));
    for (int turn = 0; SSL_accept(server) != 1; turn++) {
        ck_assert_int_lt(turn, 100);
        tls_begin_turn(&tls);
        SSL_connect(client);
    }
    tls.turn_ends_ns = 1;
    ck_assert_int_eq(SSL_write(client, "x", 1), 1);
    ck_assert_int_eq(SSL_read(server, &(char){0}, 1), 1);
    SSL_free(server);
    SSL_free(client);
    SSL_CTX_free(server_context);
    SSL_CTX_free(client_context);
    certificate_free(&certificate);
}
END_TEST

TEST_MAIN(the_public_entrance_has_health_checks_but_no_metrics,
          it_speaks_tls_1_2_and_1_3_on_the_cheapest_curve_and_nothing_older,
          a_reload_or_sighup_swaps_the_certificate_and_drops_nobody,
          a_bad_pair_is_refused_with_its_cause_and_the_old_one_stays,
          a_start_needs_a_certificate_but_not_a_fresh_one,
          a_handshake_waits_out_a_spent_turn_but_a_connection_does_not)
