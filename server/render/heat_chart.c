#include "render/heat_chart.h"

#include <math.h>
#include <stdio.h>

#include "render/oklab.h"

enum {
    PIXELS_A_DOT = 640, /* Lettering grows with the map, to stay legible when that is shrunk. */
    STRIPE_DOTS = 4,
};

const struct heat_inks heat_inks = {
    .paper = {0x10, 0x12, 0x18, 0xff},
    .text = {0xee, 0xf1, 0xf6, 0xff},
    .faint = {0x98, 0xa1, 0xb3, 0xff},
    .wall = {0x38, 0x3d, 0x4a, 0xff},
    .unexplorable = {0x20, 0x23, 0x2c, 0xff},
    .unvisited = {0x2f, 0xbf, 0xb0, 0xff},
    .stripe = {0x21, 0xa1, 0x96, 0xff},
};

static void mix_shades(struct heat_chart *chart)
{
    static const struct pixel ramp[] = {{0x33, 0x20, 0x6b, 0xff},
                                        {0x8c, 0x2d, 0x80, 0xff},
                                        {0xdc, 0x50, 0x60, 0xff},
                                        {0xfb, 0x9f, 0x4e, 0xff},
                                        {0xfd, 0xf3, 0xb4, 0xff}};
    struct oklab stops[COUNT_OF(ramp)];
    for (size_t i = 0; i < COUNT_OF(ramp); i++) {
        stops[i] = oklab_from_pixel(ramp[i]);
    }
    for (int i = 0; i < HEAT_SHADES; i++) {
        chart->shades[i] =
            oklab_to_pixel(oklab_along(stops, COUNT_OF(stops), (float)i / (HEAT_SHADES - 1)));
    }
}

void heat_chart_arrange(struct heat_chart *chart)
{
    const int width = (int)chart->frame.width;
    const int dot = chart->dot = MAX_OF(width / PIXELS_A_DOT, 2);
    chart->map_left = HEAT_LEFT_DOTS * dot;
    chart->map_top = HEAT_TOP_DOTS * dot;
    chart->width = MAX_OF(width, HEAT_LEGEND_DOTS * dot) + (HEAT_LEFT_DOTS + HEAT_RIGHT_DOTS) * dot;
    chart->height = (int)chart->frame.height + (HEAT_TOP_DOTS + HEAT_BOTTOM_DOTS) * dot;
    mix_shades(chart);
}

double heat_chart_place(const struct heat_chart *chart, double count)
{
    const double least = chart->findings->least;
    const double most = chart->findings->most;
    return count >= most ? 1 : count <= least ? 0 : log(count / least) / log(most / least);
}

struct pixel heat_chart_unvisited(const struct heat_chart *chart, int column, int row)
{
    return (column + row) / chart->dot % STRIPE_DOTS == 0 ? heat_inks.stripe : heat_inks.unvisited;
}

/* Its line lies in the cell that has it. Below three pixels a cell it would hide the ground. */
static bool is_on_thin_wall(const struct heat_chart *chart, double x, double z)
{
    const struct lattice *lattice = &chart->sheet->lattice;
    const double scale = chart->frame.scale * lattice->step;
    const double column = (x - lattice->cells.x) / lattice->step;
    const double row = (z - lattice->cells.z) / lattice->step;
    if (scale < 3) {
        return false;
    }
    const double thickness = ceil(scale / 8) / scale;
    const uint8_t ground = chart->sheet->ground[(size_t)row * lattice->columns + (size_t)column];
    return (ground & HEAT_WALL_LOW_X && column - floor(column) < thickness) ||
           (ground & HEAT_WALL_LOW_Z && row - floor(row) < thickness);
}

static struct pixel colour_at(const struct heat_chart *chart, uint32_t column, uint32_t row)
{
    const double x = frame_x(&chart->frame, column);
    const double z = frame_z(&chart->frame, row);
    const uint32_t step = chart->frame.step;
    const struct heat_blend blend =
        heat_sheet_blend(chart->sheet, (struct cell_rect){(uint32_t)x / step * step,
                                                          (uint32_t)z / step * step, step, step});
    if (blend.samples == 0 || is_on_thin_wall(chart, x, z)) {
        return heat_inks.paper;
    }
    if (2 * blend.explorable < blend.samples) {
        return 2 * blend.solid > blend.samples - blend.explorable ? heat_inks.wall
                                                                  : heat_inks.unexplorable;
    }
    return blend.count == 0
               ? heat_chart_unvisited(chart, (int)column, (int)row)
               : chart->shades[lround(heat_chart_place(chart, blend.count) * (HEAT_SHADES - 1))];
}

/* A small patch has its number above it, on a stalk, so as not to be hidden by it. */
static void number_patch(const struct heat_chart *chart, const struct pen *pen, size_t index)
{
    const struct picture_frame *frame = &chart->frame;
    const struct remnant *patch = &chart->findings->patches[index];
    const int dot = chart->dot;
    const int x = chart->map_left + (int)((patch->inside.x + 0.5 - frame->x) * frame->scale);
    const int y = chart->map_top + (int)frame->height -
                  (int)((patch->inside.z + 0.5 - frame->z) * frame->scale);
    char text[24];
    snprintf(text, sizeof text, "%zu", index + 1);
    const int width = lettering_width(text, dot) + 4 * dot;
    const int height = (LETTER_HEIGHT + 4) * dot;
    const bool is_small = (double)patch->cells * frame->scale * frame->scale < 6 * height * height;
    const int top = is_small ? y - height - 5 * dot : y - height / 2;
    pen_fill(pen, x - dot / 2, top, dot, y - top, heat_inks.text);
    pen_fill(pen, x - width / 2 - 1, top - 1, width + 2, height + 2, heat_inks.text);
    pen_fill(pen, x - width / 2, top, width, height, heat_inks.paper);
    pen_write(pen, x - width / 2 + 2 * dot, top + 2 * dot, dot, heat_inks.text, text);
}

void heat_chart_draw_row(const struct heat_chart *chart, int row, struct pixel *pixels)
{
    const struct pen pen = {pixels, chart->width, row};
    const struct picture_frame *frame = &chart->frame;
    pen_fill(&pen, 0, 0, chart->width, chart->height, heat_inks.paper);
    const uint32_t map_row = (uint32_t)(row - chart->map_top);
    if (map_row < frame->height) {
        const struct pixel_rect on =
            frame_clip(frame, (struct pixel_rect){0, map_row, frame->width, 1});
        for (uint32_t column = on.column; column < on.column + on.width; column++) {
            pixels[(uint32_t)chart->map_left + column] = colour_at(chart, column, map_row);
        }
    }
    heat_legend_draw(chart, &pen);
    for (size_t i = chart->findings->patch_count; i-- > 0;) {
        number_patch(chart, &pen, i);
    }
}
