#include "bench/fogd.h"

#include <assert.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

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

void fogd_start(struct fogd *fogd, const struct bench *bench, const char *more_config)
{
    char config[PATH_MAX];
    snprintf(config, sizeof config, "%s/fogd.ini", bench->scratch);
    write_config(config, &bench->geometry, more_config);
    fogd->bench = bench;
    snprintf(fogd->program, sizeof fogd->program, "%s/fogd", bench->programs);
    snprintf(fogd->data, sizeof fogd->data, "%s/fogd.XXXXXX", bench->scratch);
    if (mkdtemp(fogd->data) == NULL) {
        err(EXIT_FAILURE, "cannot make a folder in %s", bench->scratch);
    }
    fogd->child = child_serve(COMMAND(fogd->program, "--config", config, "--data", fogd->data,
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

json_t *fogd_status(const struct fogd *fogd)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/fogctl", fogd->bench->programs);
    return child_run_json(COMMAND(program, "--data", fogd->data, "--json", "status"));
}

double report_number(const json_t *report, const char *name)
{
    const json_t *member = json_object_get(report, name);
    if (!json_is_number(member)) {
        errx(EXIT_FAILURE, "the report has no number called %s", name);
    }
    return json_number_value(member);
}
