#include "fogctl/sketch.h"

#include <stdio.h>

#include "base/array.h"

enum {
    MOST_SIDE = 49, /* In marks, of two columns each. */
};

enum layer {
    LAYER_VISIBLE,
    LAYER_DARK,
    LAYER_OBSCURED,
    LAYER_SOLID,
    LAYER_LOW_X,
    LAYER_LOW_Z,
    LAYER_EYE,
    LAYERS,
};

/* The layers that a view has. */
static const char *const VIEW_KEYS[] = {
    [LAYER_VISIBLE] = "visible", [LAYER_DARK] = "dark", [LAYER_OBSCURED] = "obscured"};

struct sketch {
    struct cell_rect frame;
    uint32_t scale; /* Cells along one mark. */
    uint32_t width; /* In marks, like the depth. */
    uint32_t depth;
    bool has[LAYERS];
    uint32_t cells[LAYERS][MOST_SIDE + 1][MOST_SIDE + 1]; /* Under each mark, by z and x. */
};

static uint32_t member(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static uint32_t element(const json_t *array, size_t at)
{
    return (uint32_t)json_integer_value(json_array_get(array, at));
}

struct cell_rect sketch_read_run(const json_t *runs, size_t at, uint32_t cells_x)
{
    const uint32_t first = element(runs, at);
    return cells_x == 0
               ? (struct cell_rect){0}
               : (struct cell_rect){first % cells_x, first / cells_x, element(runs, at + 1), 1};
}

struct cell_rect sketch_frame(const json_t *view)
{
    const struct cell_rect grid = {0, 0, member(view, "cells_x"), member(view, "cells_z")};
    struct cell_rect seen = {0};
    for (size_t layer = 0; layer < COUNT_OF(VIEW_KEYS); layer++) {
        const json_t *runs = json_object_get(view, VIEW_KEYS[layer]);
        for (size_t at = 0; at < json_array_size(runs); at += 2) {
            seen = cell_rect_union(seen, sketch_read_run(runs, at, grid.width));
        }
    }
    if (seen.width == 0) {
        return seen;
    }
    /* A cell more on each side takes in the thin walls that end the view. */
    const uint32_t x = seen.x - (seen.x > 0);
    const uint32_t z = seen.z - (seen.z > 0);
    return cell_rect_intersection(
        grid, (struct cell_rect){x, z, seen.x + seen.width + 1 - x, seen.z + seen.depth + 1 - z});
}

static void add_run(struct sketch *sketch, enum layer layer, struct cell_rect run)
{
    run = cell_rect_intersection(run, sketch->frame);
    const uint32_t scale = sketch->scale;
    const uint32_t end = run.x - sketch->frame.x + run.width;
    for (uint32_t x = end - run.width; x < end;) {
        const uint32_t count = MIN_OF(scale - x % scale, end - x);
        sketch->cells[layer][(run.z - sketch->frame.z) / scale][x / scale] += count;
        sketch->has[layer] = true;
        x += count;
    }
}

static void add_runs(struct sketch *sketch, enum layer layer, const json_t *answer, const char *key)
{
    const json_t *runs = json_object_get(answer, key);
    const uint32_t cells_x = member(answer, "cells_x");
    for (size_t at = 0; at < json_array_size(runs); at += 2) {
        add_run(sketch, layer, sketch_read_run(runs, at, cells_x));
    }
}

static char mark_of(const struct sketch *sketch, uint32_t x, uint32_t z)
{
    const bool is_visible = sketch->cells[LAYER_VISIBLE][z][x] > 0;
    if (sketch->cells[LAYER_EYE][z][x] > 0) {
        return '@';
    }
    if (2 * sketch->cells[LAYER_SOLID][z][x] >= sketch->scale * sketch->scale) {
        return is_visible ? '#' : '~';
    }
    const uint32_t dark = sketch->cells[LAYER_DARK][z][x];
    const uint32_t obscured = sketch->cells[LAYER_OBSCURED][z][x];
    if (is_visible || dark + obscured == 0) {
        return is_visible ? '.' : ' ';
    }
    return dark > obscured ? 'x' : '%';
}

static void print_line(const char *line, int length)
{
    while (length > 0 && line[length - 1] == ' ') {
        length--;
    }
    printf("%.*s\n", length, line);
}

static void print_cells(const struct sketch *sketch, uint32_t z)
{
    char line[2 * MOST_SIDE];
    int length = 0;
    for (uint32_t x = 0; x < sketch->width; x++) {
        line[length++] = sketch->cells[LAYER_LOW_X][z][x] ? '|' : ' ';
        line[length++] = mark_of(sketch, x, z);
    }
    print_line(line, length);
}

/* The line between row z and the one below it. */
static void print_edges(const struct sketch *sketch, uint32_t z)
{
    const uint32_t *along = sketch->cells[LAYER_LOW_Z][z];
    char line[2 * MOST_SIDE];
    int length = 0;
    for (uint32_t x = 0; x < sketch->width; x++) {
        const bool is_along = along[x] || (x > 0 && along[x - 1]);
        const bool is_across =
            sketch->cells[LAYER_LOW_X][z][x] || sketch->cells[LAYER_LOW_X][z - 1][x];
        line[length++] = " -|+"[is_along + 2 * is_across];
        line[length++] = along[x] ? '-' : ' ';
    }
    print_line(line, length);
}

static void print_legend(const struct sketch *sketch)
{
    const struct cell_rect *frame = &sketch->frame;
    const bool *has = sketch->has;
    printf("\n%s. in sight%s%s\n", has[LAYER_EYE] ? "@ the eye   " : "",
           has[LAYER_SOLID] ? "   # wall in sight   ~ other wall" : "",
           has[LAYER_LOW_X] || has[LAYER_LOW_Z] ? "   | - thin wall" : "");
    if (has[LAYER_DARK] || has[LAYER_OBSCURED]) {
        printf("%s%s%s\n", has[LAYER_DARK] ? "x too dark" : "",
               has[LAYER_DARK] && has[LAYER_OBSCURED] ? "   " : "",
               has[LAYER_OBSCURED] ? "% hidden by fog or smoke" : "");
    }
    printf("Cells %u to %u along X, and %u to %u along Z, which is up.\n", frame->x,
           frame->x + frame->width - 1, frame->z, frame->z + frame->depth - 1);
    if (sketch->scale > 1) {
        printf("A mark is %u by %u cells, and is in sight if any of them is.\n", sketch->scale,
               sketch->scale);
    }
}

void sketch_print(struct cell_rect frame, const json_t *view, const json_t *walls)
{
    const uint32_t scale = (MAX_OF(frame.width, frame.depth) - 1) / MOST_SIDE + 1;
    struct sketch sketch = {frame, scale, (frame.width - 1) / scale + 1,
                            .depth = (frame.depth - 1) / scale + 1};
    for (enum layer layer = 0; layer < COUNT_OF(VIEW_KEYS); layer++) {
        add_runs(&sketch, layer, view, VIEW_KEYS[layer]);
    }
    add_runs(&sketch, LAYER_SOLID, walls, "solid");
    if (scale == 1) {
        add_runs(&sketch, LAYER_LOW_X, walls, "low_x");
        add_runs(&sketch, LAYER_LOW_Z, walls, "low_z");
    }
    const json_t *eye = json_object_get(view, "eye");
    if (json_is_array(eye)) {
        add_run(&sketch, LAYER_EYE, (struct cell_rect){element(eye, 0), element(eye, 1), 1, 1});
    }
    for (uint32_t z = sketch.depth; z-- > 0;) {
        print_cells(&sketch, z);
        if (z > 0 && sketch.has[LAYER_LOW_Z]) {
            print_edges(&sketch, z);
        }
    }
    print_legend(&sketch);
}
