/* fogctl heatmap: how many characters have explored each cell, as a chart or as a table. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "fogctl/heat_survey.h"
#include "fogctl/output.h"
#include "fogctl/print.h"
#include "formats/png_file.h"
#include "render/heat_chart.h"

enum {
    SPREADSHEET_ROWS = 1 << 20 /* What Excel and LibreOffice hold, with the header. */
};

enum heat_format {
    HEAT_PNG, /* These two in the order of the option's choices. */
    HEAT_CSV,
    HEAT_UNKNOWN,
};

struct report {
    struct heat_survey survey;
    enum heat_format format;
    struct output output;
    struct heat_chart chart;
    struct pixel *pixels;
    struct lattice table; /* A sample for each row of the CSV. */
};

static enum heat_format format_of(const struct invocation *invocation)
{
    const char *path = invocation->options[OPTION_OUTPUT].text;
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') : "";
    if (invocation_has(invocation, OPTION_HEAT_FORMAT)) {
        return (enum heat_format)invocation->options[OPTION_HEAT_FORMAT].integer;
    }
    if (strcasecmp(extension, ".png") == 0) {
        return HEAT_PNG;
    }
    return strcasecmp(extension, ".csv") == 0 || strcmp(path, "-") == 0 ? HEAT_CSV : HEAT_UNKNOWN;
}

const char *clash_of_heatmap(const struct invocation *invocation)
{
    if (format_of(invocation) == HEAT_UNKNOWN) {
        return "end the file's name with .png or .csv, or pass --format";
    }
    return format_of(invocation) == HEAT_CSV && invocation->options[OPTION_SCALE].number > 1
               ? "a CSV has at most a row for each cell, so its --scale is at most 1"
               : NULL;
}

static const struct pixel *draw_row(void *context, uint32_t row, struct fog_error *error)
{
    struct report *report = context;
    heat_chart_draw_row(&report->chart, (int)row, report->pixels);
    return output_check(&report->output, error) == FOG_OK ? report->pixels : NULL;
}

static enum fog_status write_png(struct report *report, struct fog_error *error)
{
    const struct heat_survey *survey = &report->survey;
    const struct option_value *options = survey->invocation->options;
    char title[NAME_SIZE + 32];
    snprintf(title, sizeof title,
             invocation_has(survey->invocation, OPTION_FLOOR) ? "%s, floor %" PRId64 : "%s",
             options[OPTION_SCENE].text, options[OPTION_FLOOR].integer);
    struct heat_chart *chart = &report->chart;
    chart->sheet = &survey->sheet;
    chart->findings = &survey->findings;
    chart->title = title;
    chart->characters = (uint64_t)json_integer_value(json_object_get(survey->count, "characters"));
    heat_chart_arrange(chart);
    const struct png_rows rows = {(uint32_t)chart->width, (uint32_t)chart->height, draw_row,
                                  report};
    report->pixels = calloc(rows.width, sizeof *report->pixels);
    const enum fog_status status =
        report->pixels ? png_file_write(report->output.file, report->output.name, &rows, error)
                       : error_no_memory(error);
    free(report->pixels);
    chart->title = NULL;
    return status;
}

/* As fine as --scale asks, or else as fine as a spreadsheet can hold. */
static struct lattice plan_table(const struct heat_survey *survey)
{
    const struct lattice *sheet = &survey->sheet.lattice;
    struct lattice table = *sheet;
    if (invocation_has(survey->invocation, OPTION_SCALE)) {
        const double cells =
            fmin(1 / survey->invocation->options[OPTION_SCALE].number, LIMIT_SCENE_SIDE_CELLS);
        return lattice_over(sheet->cells,
                            (uint32_t)fmax(round(cells / sheet->step), 1) * sheet->step);
    }
    while (lattice_count(&table) >= SPREADSHEET_ROWS) {
        table = lattice_over(sheet->cells, table.step + sheet->step);
    }
    return table;
}

/* It holds only numbers, so a spreadsheet finds nothing in it to run. */
static enum fog_status write_csv(struct report *report, struct fog_error *error)
{
    const struct geometry *geometry = &report->survey.geometry;
    const struct lattice *table = &report->table;
    report->table = plan_table(&report->survey);
    fputs("cell_x,cell_z,x,z,explorable,characters\r\n", report->output.file);
    enum fog_status status = FOG_OK;
    for (uint32_t row = 0; status == FOG_OK && row < table->rows; row++) {
        for (uint32_t column = 0; column < table->columns; column++) {
            const struct cell_rect cells = lattice_cells(table, column, row);
            const struct heat_blend blend = heat_sheet_blend(&report->survey.sheet, cells);
            const double x = geometry->min_x + (cells.x + cells.width / 2.0) * geometry->cell_size;
            const double z = geometry->min_z + (cells.z + cells.depth / 2.0) * geometry->cell_size;
            fprintf(report->output.file, "%" PRIu32 ",%" PRIu32 ",%.12g,%.12g,%d,%" PRIu32 "\r\n",
                    cells.x, cells.z, heat_round_metres(x), heat_round_metres(z),
                    blend.explorable > 0, blend.count);
        }
        status = output_check(&report->output, error);
    }
    return status;
}

static json_t *describe_file(const struct report *report)
{
    const struct heat_chart *chart = &report->chart;
    json_t *path = json_string(report->survey.invocation->options[OPTION_OUTPUT].text);
    if (report->format == HEAT_CSV) {
        return json_pack("{s:o?, s:s, s:I, s:i}", "file", path, "format", "csv", "rows",
                         (json_int_t)lattice_count(&report->table), "row_step",
                         (int)report->table.step);
    }
    return json_pack("{s:o?, s:s, s:i, s:i, s:f, s:{s:i, s:i, s:i, s:i}}", "file", path, "format",
                     "png", "columns", chart->width, "rows", chart->height, "scale",
                     chart->frame.scale, "map", "left", chart->map_left, "top", chart->map_top,
                     "columns", (int)chart->frame.width, "rows", (int)chart->frame.height);
}

static void print_summary(const struct report *report)
{
    static const struct field fields[] = {
        {"Wrote", "file", STYLE_TEXT},
        {"Characters", "characters", STYLE_NUMBER},
        {"Most in a cell", "most", STYLE_NUMBER},
        {"Explorable cells", "explorable_cells", STYLE_NUMBER},
        {"Unvisited", "unvisited", STYLE_PERCENT},
        {"Unvisited patches", "patch_count", STYLE_NUMBER},
        {0},
    };
    static const struct field patch_fields[] = {
        {"PATCH", "rank", STYLE_NUMBER},  {"AREA (M2)", "area", STYLE_NUMBER},
        {"X", "x", STYLE_NUMBER},         {"Z", "z", STYLE_NUMBER},
        {"WIDTH", "width", STYLE_NUMBER}, {"DEPTH", "depth", STYLE_NUMBER},
        {"NEAR", "near", STYLE_TEXT},     {0},
    };
    json_t *summary = describe_file(report);
    json_object_update_new(summary, heat_survey_describe(&report->survey));
    if (invocation_has(report->survey.invocation, OPTION_JSON)) {
        print_json(summary);
    } else {
        print_fields(fields, summary);
        putchar('\n');
        print_table(patch_fields, json_object_get(summary, "patches"),
                    "Someone has explored every cell.");
    }
    json_decref(summary);
}

static void print_notes(const struct report *report)
{
    const struct heat_survey *survey = &report->survey;
    const uint32_t step =
        report->format == HEAT_CSV ? report->table.step : survey->sheet.lattice.step;
    const json_int_t damaged = json_integer_value(json_object_get(survey->count, "damaged_blocks"));
    if (step > 1) {
        fprintf(stderr, "Each count is the mean of %" PRIu32 " by %" PRIu32 " cells.\n", step,
                step);
    }
    if (damaged > 0) {
        fprintf(stderr, "Left out %lld damaged block%s of cells; \"fogctl check\" says whose.\n",
                damaged, plural((uint64_t)damaged));
    }
}

/* It refuses a bad crop or scale before anything is counted. A CSV needs only the first check. */
static enum fog_status make_frame(struct report *report, struct fog_error *error)
{
    const struct heat_survey *survey = &report->survey;
    const double scale =
        report->format == HEAT_PNG && invocation_has(survey->invocation, OPTION_SCALE)
            ? survey->invocation->options[OPTION_SCALE].number
            : extent_usual_scale(survey->extent);
    return frame_make(&report->chart.frame, &survey->geometry, survey->extent, scale, error);
}

static enum fog_status save(struct report *report, struct fog_error *error)
{
    const char *path = report->survey.invocation->options[OPTION_OUTPUT].text;
    enum fog_status status = output_open(&report->output, path, error);
    if (status != FOG_OK) {
        return status;
    }
    const bool is_stdout = report->output.file == stdout;
    status = report->format == HEAT_PNG ? write_png(report, error) : write_csv(report, error);
    status = output_close(&report->output, status, error);
    if (status == FOG_OK) {
        print_notes(report);
    }
    if (status == FOG_OK && !is_stdout) {
        print_summary(report);
    }
    return status;
}

enum fog_status command_heatmap(const struct invocation *invocation, struct fog_error *error)
{
    struct connection connection;
    enum fog_status status = connection_open(&connection, invocation, NULL, error);
    if (status != FOG_OK) {
        return status;
    }
    struct report report = {.survey = {invocation, &connection}, .format = format_of(invocation)};
    if ((status = heat_survey_plan(&report.survey, error)) == FOG_OK &&
        (status = make_frame(&report, error)) == FOG_OK &&
        (status = heat_survey_run(&report.survey, error)) == FOG_OK) {
        status = save(&report, error);
    }
    heat_survey_free(&report.survey);
    connection_close(&connection);
    return status;
}
