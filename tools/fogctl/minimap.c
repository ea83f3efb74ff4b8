/* export --format minimap: a PNG for a person, streamed from the canvas. */
#include <inttypes.h>
#include <math.h>

#include "fogctl/canvas.h"
#include "fogctl/output.h"
#include "fogctl/print.h"
#include "formats/png_file.h"

struct sheet {
    struct canvas canvas;
    struct output output;
};

static const struct pixel *draw_row(void *context, uint32_t row, struct fog_error *error)
{
    struct sheet *sheet = context;
    size_t offset;
    return output_check(&sheet->output, error) == FOG_OK &&
                   canvas_reach_row(&sheet->canvas, row, &offset, error) == FOG_OK
               ? &sheet->canvas.band.pixels[offset]
               : NULL;
}

static void print_summary(const struct canvas *canvas)
{
    const struct picture_frame *frame = &canvas->minimap.frame;
    const char *path = canvas->invocation->options[OPTION_OUTPUT].text;
    if (!invocation_has(canvas->invocation, OPTION_JSON)) {
        fprintf(stderr, "Wrote %s: %" PRIu32 " by %" PRIu32 " pixels, each %.3g m wide.\n", path,
                frame->width, frame->height, canvas->geometry.cell_size / frame->scale);
        return;
    }
    json_t *summary =
        json_pack("{s:o?, s:s, s:i, s:i, s:f}", "file", json_string(path), "format", "minimap",
                  "columns", (int)frame->width, "rows", (int)frame->height, "scale", frame->scale);
    json_object_update_new(summary, canvas_describe(canvas));
    print_json(summary);
    json_decref(summary);
}

static enum fog_status save(struct sheet *sheet, struct fog_error *error)
{
    const struct picture_frame *frame = &sheet->canvas.minimap.frame;
    /* A floor that the scene lacks is found out here, before any output. */
    size_t offset;
    enum fog_status status = canvas_reach_row(&sheet->canvas, 0, &offset, error);
    if (status == FOG_OK) {
        status = output_open(&sheet->output, sheet->canvas.invocation->options[OPTION_OUTPUT].text,
                             error);
    }
    if (status != FOG_OK) {
        return status;
    }
    const struct png_rows rows = {frame->width, frame->height, draw_row, sheet};
    const bool is_stdout = sheet->output.file == stdout;
    status = png_file_write(sheet->output.file, sheet->output.name, &rows, error);
    status = output_close(&sheet->output, status, error);
    if (status == FOG_OK && !is_stdout) {
        print_summary(&sheet->canvas);
    }
    return status;
}

enum fog_status command_export_minimap(const struct invocation *invocation, struct fog_error *error)
{
    struct sheet sheet = {0};
    enum fog_status status = canvas_open(&sheet.canvas, invocation, error);
    if (status != FOG_OK) {
        return status;
    }
    struct extent extent;
    status = canvas_read_extent(&sheet.canvas, &extent, error);
    if (status == FOG_OK) {
        const double scale = invocation_has(invocation, OPTION_SCALE)
                                 ? invocation->options[OPTION_SCALE].number
                                 : extent_usual_scale(extent);
        status = canvas_set_frame(&sheet.canvas, extent, scale, error);
    }
    if (status == FOG_OK) {
        status = save(&sheet, error);
    }
    canvas_close(&sheet.canvas);
    return status;
}
