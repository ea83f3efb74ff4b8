/* A heat map for a person: the map with +Z up, among a title, axes and a legend. */
#ifndef FOG_RENDER_HEAT_CHART_H
#define FOG_RENDER_HEAT_CHART_H

#include "render/frame.h"
#include "render/heat_sheet.h"
#include "render/lettering.h"

enum {
    HEAT_SHADES = 256
};

/* The margins round the map, and the least width between them. */
enum {
    HEAT_LEFT_DOTS = 44,
    HEAT_RIGHT_DOTS = 20,
    HEAT_TOP_DOTS = 50,
    HEAT_BOTTOM_DOTS = 68,
    HEAT_LEGEND_DOTS = 420,
};

struct heat_chart {
    /* The caller sets these, and then arranges it. */
    struct picture_frame frame;
    const struct heat_sheet *sheet;
    const struct heat_findings *findings;
    const char *title;
    uint64_t characters;

    int width;
    int height;
    int map_left;
    int map_top;
    int dot; /* Of the lettering. The rest of the layout is measured in it. */
    struct pixel shades[HEAT_SHADES];
};

void heat_chart_arrange(struct heat_chart *chart);

/* Row 0 is the top. */
void heat_chart_draw_row(const struct heat_chart *chart, int row, struct pixel *pixels);

/* ---- What the map, in heat_chart.c, shares with what is round it, in heat_legend.c */

extern const struct heat_inks {
    struct pixel paper;
    struct pixel text;
    struct pixel faint;
    struct pixel wall;
    struct pixel unexplorable;
    struct pixel unvisited;
    struct pixel stripe;
} heat_inks;

/* A count's place on the ramp, from 0 to 1. It is logarithmic, since a few roads draw most feet. */
double heat_chart_place(const struct heat_chart *chart, double count);

/* Striped, so that it stands out without its colour too. */
struct pixel heat_chart_unvisited(const struct heat_chart *chart, int column, int row);

void heat_legend_draw(const struct heat_chart *chart, const struct pen *pen);

#endif
