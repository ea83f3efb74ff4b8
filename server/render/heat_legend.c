/* What stands round a heat map: its title, axes, ramp, keys and scale bar. */
#include <math.h>
#include <stdio.h>

#include "render/heat_chart.h"

/* In dots. */
enum {
    RAMP_WIDTH = 220,
    SWATCH = 9,
    LEAST_TICK_GAP = 56,
    MOST_BAR = 90,
};

enum {
    RAMP_PARTS = 8
};

struct label {
    char text[160];
};

/* The greatest of 1, 2 or 5 times a power of ten that is no more than this. */
static double round_down(double value)
{
    const double power = pow(10, floor(log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

static struct label with_commas(uint64_t number)
{
    char digits[24];
    struct label label = {""};
    const int count = snprintf(digits, sizeof digits, "%ju", (uintmax_t)number);
    for (int i = 0, at = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            label.text[at++] = ',';
        }
        label.text[at++] = digits[i];
    }
    return label;
}

static void draw_title(const struct heat_chart *chart, const struct pen *pen)
{
    const struct heat_findings *findings = chart->findings;
    const int dot = chart->dot;
    const double share = (double)findings->unvisited / (double)MAX_OF(findings->explorable, 1);
    struct label line;
    snprintf(line.text, sizeof line.text,
             "%.32s character%s. Of the explorable ground shown, %.3g%% is unvisited.",
             with_commas(chart->characters).text, chart->characters == 1 ? "" : "s",
             share < 1 ? fmin(100 * share, 99.9) : 100);
    const int room = chart->width - chart->map_left;
    const int size = lettering_width(chart->title, 2 * dot) < room ? 2 * dot : dot;
    pen_write(pen, chart->map_left, 10 * dot, size, heat_inks.text, chart->title);
    pen_write(pen, chart->map_left, 31 * dot, dot, heat_inks.faint, line.text);
}

/* Marks the world's X below the map, or its Z to the left. */
static void draw_axis(const struct heat_chart *chart, const struct pen *pen, bool is_x)
{
    const struct picture_frame *frame = &chart->frame;
    const struct geometry *geometry = &frame->geometry;
    const int dot = chart->dot;
    const int bottom = chart->map_top + (int)frame->height;
    const double metres = geometry->cell_size / frame->scale; /* Of a pixel. */
    const double start = is_x ? geometry->min_x + frame->x * geometry->cell_size
                              : geometry->min_z + frame->z * geometry->cell_size;
    const double gap = round_down(2.5 * LEAST_TICK_GAP * dot * metres);
    const int length = (int)(is_x ? frame->width : frame->height);
    for (int i = 0; i <= length / LEAST_TICK_GAP; i++) {
        const double value = (ceil(start / gap) + i) * gap;
        const double along = round((value - start) / metres);
        if (!(along >= 0 && along <= length)) {
            break;
        }
        struct label label;
        snprintf(label.text, sizeof label.text, "%.8g", value + 0.0);
        const int width = lettering_width(label.text, dot);
        const int x = is_x ? chart->map_left + (int)along : chart->map_left - 3 * dot;
        const int y = is_x ? bottom : bottom - (int)along;
        pen_fill(pen, x, y, is_x ? 1 : 3 * dot, is_x ? 3 * dot : 1, heat_inks.faint);
        pen_write(pen, is_x ? x - width / 2 : x - 2 * dot - width,
                  is_x ? y + 5 * dot : y - LETTER_HEIGHT * dot / 2, dot, heat_inks.faint,
                  label.text);
    }
}

/* A round count near the end of that part of the ramp. */
static double tick_count(const struct heat_findings *findings, int part)
{
    const double ratio = pow((double)findings->most / findings->least, 1.0 / RAMP_PARTS);
    const double count = findings->least * pow(ratio, part);
    const double unit = round_down(fmax(count * (ratio - 1), 1));
    const double tick = ratio > 1.5 ? round_down(1.5 * count) : round(count / unit) * unit;
    return part == 0 || part == RAMP_PARTS ? round(count)
                                           : fmin(fmax(tick, findings->least), findings->most);
}

static void draw_ramp(const struct heat_chart *chart, const struct pen *pen, int top)
{
    const struct heat_findings *findings = chart->findings;
    const int dot = chart->dot;
    const int left = chart->map_left;
    const int width = RAMP_WIDTH * dot;
    pen_write(pen, left, top, dot, heat_inks.text, "Characters who have explored a cell");
    for (int x = 0; x < width; x++) {
        const int shade =
            findings->least < findings->most ? x * HEAT_SHADES / width : HEAT_SHADES - 1;
        pen_fill(pen, left + x, top + 12 * dot, 1, SWATCH * dot, chart->shades[shade]);
    }
    const int last_left = width - lettering_width(with_commas(findings->most).text, dot);
    for (int part = 0, free_from = 0; part <= RAMP_PARTS; part++) {
        const double count = tick_count(findings, part);
        const struct label label = with_commas((uint64_t)count);
        const int x = (int)lround(heat_chart_place(chart, count) * (width - 1));
        const int label_width = lettering_width(label.text, dot);
        const int from = part == RAMP_PARTS ? last_left : MAX_OF(x - label_width / 2, 0);
        if (part == RAMP_PARTS || (from >= free_from && from + label_width + 5 * dot < last_left)) {
            pen_fill(pen, left + x, top + 21 * dot, 1, 3 * dot, heat_inks.faint);
            pen_write(pen, left + from, top + 26 * dot, dot, heat_inks.faint, label.text);
            free_from = from + label_width + 5 * dot;
        }
    }
}

static void draw_keys(const struct heat_chart *chart, const struct pen *pen, int top)
{
    const struct {
        const char *name;
        struct pixel colour;
    } keys[] = {
        {"Nobody", heat_inks.unvisited},
        {"Wall", heat_inks.wall},
        {"Not explorable", heat_inks.unexplorable},
    };
    const int dot = chart->dot;
    const int left = chart->map_left + (RAMP_WIDTH + 20) * dot;
    for (size_t i = 0; i < COUNT_OF(keys); i++, top += 13 * dot) {
        for (int x = left; x < left + SWATCH * dot; x++) {
            pen_fill(pen, x, top - dot, 1, SWATCH * dot,
                     i == 0 ? heat_chart_unvisited(chart, x, pen->row) : keys[i].colour);
        }
        pen_write(pen, left + (SWATCH + 4) * dot, top, dot, heat_inks.text, keys[i].name);
    }
}

static void draw_scale_bar(const struct heat_chart *chart, const struct pen *pen, int top)
{
    const int dot = chart->dot;
    const int right = chart->width - HEAT_RIGHT_DOTS * dot;
    const double pixel_metres = chart->frame.geometry.cell_size / chart->frame.scale;
    const double metres = round_down(MOST_BAR * dot * pixel_metres);
    const int width = (int)lround(metres / pixel_metres);
    struct label label;
    snprintf(label.text, sizeof label.text, metres < 1000 ? "%g m" : "%g km",
             metres < 1000 ? metres : metres / 1000);
    pen_write(pen, right - lettering_width(label.text, dot), top, dot, heat_inks.text, label.text);
    pen_fill(pen, right - width, top + 15 * dot, width, dot, heat_inks.text);
    pen_fill(pen, right - width, top + 12 * dot, dot, 4 * dot, heat_inks.text);
    pen_fill(pen, right - dot, top + 12 * dot, dot, 4 * dot, heat_inks.text);
    const char *note = "X across, Z up";
    pen_write(pen, right - lettering_width(note, dot), top + 26 * dot, dot, heat_inks.faint, note);
}

void heat_legend_draw(const struct heat_chart *chart, const struct pen *pen)
{
    const int top = chart->map_top + (int)chart->frame.height + 24 * chart->dot;
    draw_title(chart, pen);
    draw_axis(chart, pen, true);
    draw_axis(chart, pen, false);
    if (chart->findings->most > 0) {
        draw_ramp(chart, pen, top);
    }
    draw_keys(chart, pen, top);
    draw_scale_bar(chart, pen, top);
}
