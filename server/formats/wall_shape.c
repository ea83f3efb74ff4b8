#include "formats/wall_shape.h"

#include <math.h>

struct wall_point wall_frame_point(const struct wall_frame *frame, struct wall_point point)
{
    const double z = frame->is_flipped ? frame->map->depth - point.z : point.z;
    /* Rounded as a barrier's ends are, so that fills and outlines agree. */
    return (struct wall_point){(float)(point.x * frame->scale), (float)(z * frame->scale)};
}

/* A solid shape goes round: the point after its last is its first. */
static struct wall_point corner(const struct wall_frame *frame, struct wall_shape shape, size_t i)
{
    return wall_frame_point(frame, frame->map->points.items[shape.first + i % shape.count]);
}

static size_t count_sides(struct wall_shape shape)
{
    return shape.is_solid ? shape.count : shape.count - 1;
}

struct wall_box wall_shape_box(const struct wall_frame *frame, struct wall_shape shape)
{
    struct wall_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < shape.count; i++) {
        const struct wall_point point = corner(frame, shape, i);
        box.low = (struct wall_point){fmin(box.low.x, point.x), fmin(box.low.z, point.z)};
        box.high = (struct wall_point){fmax(box.high.x, point.x), fmax(box.high.z, point.z)};
    }
    return box;
}

struct wall_span wall_span_between(double low, double high, uint32_t count)
{
    const double first = fmin(fmax(ceil(low - 0.5), 0), count);
    const double end = fmin(fmax(ceil(high - 0.5), first), count);
    return (struct wall_span){(uint32_t)first, (uint32_t)end};
}

struct wall_span wall_frame_cover(const struct wall_frame *frame, uint32_t first, uint32_t end,
                                  uint32_t count)
{
    const double scale = frame->scale;
    return scale >= 1 ? wall_span_between(first * scale, end * scale, count)
                      : wall_span_between(floor((first + 0.5) * scale),
                                          floor((end - 0.5) * scale) + 1, count);
}

struct wall_span wall_shape_span(const struct wall_frame *frame, struct wall_shape shape,
                                 uint32_t z)
{
    const double centre = z + 0.5;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; shape.is_solid && i < shape.count; i++) {
        const struct wall_point a = corner(frame, shape, i);
        const struct wall_point b = corner(frame, shape, i + 1);
        if ((a.z <= centre) != (b.z <= centre)) {
            const double x = a.x + (b.x - a.x) * (centre - a.z) / (b.z - a.z);
            low = fmin(low, x);
            high = fmax(high, x);
        }
    }
    return wall_span_between(low, high, frame->grid.cells_x);
}

static bool fills(const struct wall_frame *frame, struct wall_shape shape, struct cell cell)
{
    const struct wall_span span = wall_shape_span(frame, shape, cell.z);
    return cell.x >= span.first && cell.x < span.end;
}

static bool fills_beside(const struct wall_frame *frame, struct wall_shape shape,
                         struct wall_piece piece)
{
    const struct cell other = {piece.cell.x - (piece.kind == WALL_LOW_X),
                               piece.cell.z - (piece.kind == WALL_LOW_Z)};
    return fills(frame, shape, piece.cell) || fills(frame, shape, other);
}

enum fog_status wall_shape_list_thin(const struct wall_frame *frame, struct wall_shape shape,
                                     struct wall_pieces *pieces)
{
    size_t kept = pieces->count;
    for (size_t i = 0; i < count_sides(shape); i++) {
        const struct wall_point a = corner(frame, shape, i);
        const struct wall_point b = corner(frame, shape, i + 1);
        const struct barrier line = {BARRIER_LINE, (float)a.x, (float)a.z, (float)b.x, (float)b.z};
        if (barrier_list(&line, &frame->grid, pieces) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
    }
    for (size_t i = kept; i < pieces->count; i++) {
        if (!shape.is_solid || !fills_beside(frame, shape, pieces->items[i])) {
            pieces->items[kept++] = pieces->items[i];
        }
    }
    pieces->count = kept;
    return FOG_OK;
}

double wall_shape_strokes(const struct wall_frame *frame, struct wall_shape shape)
{
    const double width = frame->grid.cells_x;
    const double depth = frame->grid.cells_z;
    double strokes = 0;
    for (size_t i = 0; i < count_sides(shape); i++) {
        const struct wall_point a = corner(frame, shape, i);
        const struct wall_point b = corner(frame, shape, i + 1);
        strokes += fmin(fabs(b.x - a.x), width) + fmin(fabs(b.z - a.z), depth);
    }
    if (shape.is_solid) {
        const struct wall_box box = wall_shape_box(frame, shape);
        strokes *= (double)shape.count;
        strokes += fmin(box.high.x - box.low.x, width) / 64 * fmin(box.high.z - box.low.z, depth);
    }
    return strokes;
}
