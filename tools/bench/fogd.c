#include "bench/fogd.h"

#include <assert.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* Sweeps and XP are on by default. */
static void write_config(const char *path, const struct geometry *geometry, const char *more)
{
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
    fprintf(file, "[scene bench]\nmin_x = 0\nmin_z = 0\nwidth = %g\ndepth = %g\ncell_size = %g\n%s",
            geometry->width, geometry->depth, geometry->cell_size, more);
    if (fclose(file) != 0) {
        err(EXIT_FAILURE, "cannot write %s", path);
    }
}

void fogd_make_certificate(const struct bench *bench, char certificate[static PATH_MAX])
{
    char key[PATH_MAX];
    snprintf(key, sizeof key, "%s/key.pem", bench->scratch);
    snprintf(certificate, PATH_MAX, "%s/certificate.pem", bench->scratch);
    child_run(COMMAND("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                      "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost", "-days", "1",
                      "-keyout", key, "-out", certificate));
}

void fogd_start(struct fogd *fogd, const struct bench *bench, const char *more_config)
{
    snprintf(fogd->config, sizeof fogd->config, "%s/fogd.ini", bench->scratch);
    write_config(fogd->config, &bench->geometry, more_config);
    fogd->bench = bench;
    snprintf(fogd->program, sizeof fogd->program, "%s/fogd", bench->programs);
    snprintf(fogd->data, sizeof fogd->data, "%s/fogd.XXXXXX", bench->scratch);
    if (mkdtemp(fogd->data) == NULL) {
        err(EXIT_FAILURE, "cannot make a folder in %s", bench->scratch);
    }
    fogd_restart(fogd);
}

void fogd_restart(struct fogd *fogd)
{
    fogd->child = child_serve(COMMAND(fogd->program, "--config", fogd->config, "--data", fogd->data,
                                      "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"),
                              "ready on ");
}

json_t *fogd_load(const struct fogd *fogd, const char *const *options)
{
    char program[PATH_MAX];
    char seed[16];
    snprintf(program, sizeof program, "%s/fogload", fogd->bench->programs);
    snprintf(seed, sizeof seed, "%d", BENCH_SEED);
    const char *command[32] = {program, "--data", fogd->data, "--scene",
                               "bench", "--seed", seed,       "--json"};
    size_t count = 0;
    while (command[count] != NULL) {
        count++;
    }
    for (; *options != NULL; options++) {
        assert(count + 1 < COUNT_OF(command));
        command[count++] = *options;
    }
    return child_run_json(command);
}

static json_t *control(const struct fogd *fogd, const char *command)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/fogctl", fogd->bench->programs);
    return child_run_json(COMMAND(program, "--data", fogd->data, "--json", command));
}

json_t *fogd_status(const struct fogd *fogd)
{
    return control(fogd, "status");
}

double fogd_count(const struct fogd *fogd, const char *name)
{
    json_t *status = fogd_status(fogd);
    const double count = report_number(status, name);
    json_decref(status);
    return count;
}

/* A stop has a deadline, and on a slow machine leaves some checkpoints to the next. */
void fogd_start_afresh(struct fogd *fogd)
{
    do {
        child_stop(fogd->child);
        fogd_restart(fogd);
    } while (fogd_count(fogd, "loaded_characters") > 0);
}

void fogd_reload(const struct fogd *fogd, const char *more_config)
{
    write_config(fogd->config, &fogd->bench->geometry, more_config);
    json_decref(control(fogd, "reload"));
}

void fogd_discard(const struct fogd *fogd)
{
    child_kill(fogd->child);
    child_run(COMMAND("rm", "-r", "--", fogd->data));
}

char *fogd_admin_token(const struct fogd *fogd)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/fogctl", fogd->bench->programs);
    json_t *minted = child_run_json(
        COMMAND(program, "--data", fogd->data, "--json", "token", "--role", "admin"));
    char *token = bench_need(strdup(json_string_value(json_object_get(minted, "token"))));
    json_decref(minted);
    return token;
}

double report_number(const json_t *report, const char *name)
{
    const json_t *member = json_object_get(report, name);
    if (!json_is_number(member)) {
        errx(EXIT_FAILURE, "the report has no number called %s", name);
    }
    return json_number_value(member);
}
