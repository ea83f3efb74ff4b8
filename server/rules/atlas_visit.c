/* Searches of an atlas's index. */
#include <math.h>

#include "rules/atlas_index.h"

enum {
    MOST_PREFETCHED_ROWS = 16
};

/* The rows of a layer's buckets that a box meets. */
struct rows {
    const uint32_t *starts; /* The next row's first bucket. */
    uint32_t width;
    uint32_t stride;
    uint32_t left;
};

struct run {
    uint32_t first;
    uint32_t end;
};

/* A stroke, made ready for testing many points. */
struct way {
    const struct stroke *stroke;
    struct box box; /* Without the radius. */
    float along_x;
    float along_z;
    float inverse_length_squared;
};

static inline bool boxes_meet(struct box a, struct box b)
{
    return a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_z <= b.max_z && b.min_z <= a.max_z;
}

static inline struct rows find_rows(const struct layer *layer, struct box box, float margin)
{
    box = (struct box){box.min_x - margin, box.min_z - margin, box.max_x + margin,
                       box.max_z + margin};
    if (!boxes_meet(box, layer->span)) {
        return (struct rows){0};
    }
    const uint32_t row = axis_find_bucket(&layer->rows, box.min_z);
    const uint32_t column = axis_find_bucket(&layer->columns, box.min_x);
    return (struct rows){
        .starts = layer->starts + (size_t)row * layer->columns.count + column,
        .width = axis_find_bucket(&layer->columns, box.max_x) + 1 - column,
        .stride = layer->columns.count,
        .left = axis_find_bucket(&layer->rows, box.max_z) + 1 - row,
    };
}

static inline bool take_run(struct rows *rows, struct run *run)
{
    if (rows->left == 0) {
        return false;
    }
    *run = (struct run){rows->starts[0], rows->starts[rows->width]};
    rows->left--;
    rows->starts += rows->left > 0 ? rows->stride : 0;
    return true;
}

static inline struct way way_of(const struct stroke *stroke)
{
    const float x = stroke->to_x - stroke->from_x;
    const float z = stroke->to_z - stroke->from_z;
    const float length_squared = x * x + z * z;
    const struct box box = {
        MIN_OF(stroke->from_x, stroke->to_x), MIN_OF(stroke->from_z, stroke->to_z),
        MAX_OF(stroke->from_x, stroke->to_x), MAX_OF(stroke->from_z, stroke->to_z)};
    return (struct way){stroke, box, x, z, length_squared > 1e-12F ? 1 / length_squared : 0};
}

static inline bool way_sees(const struct way *way, struct pin pin)
{
    float x = pin.x - way->stroke->from_x;
    float z = pin.z - way->stroke->from_z;
    const float along = (x * way->along_x + z * way->along_z) * way->inverse_length_squared;
    /* Clamps to 0..1 with no branch, which would be mispredicted half the time. */
    const float share = (fabsf(along) - fabsf(along - 1) + 1) / 2;
    x -= share * way->along_x;
    z -= share * way->along_z;
    return x * x + z * z <= way->stroke->radius * way->stroke->radius;
}

static inline bool way_enters(const struct way *way, const struct atlas *atlas, uint32_t i)
{
    return boxes_meet(way->box, atlas->index->boxes[i]) &&
           area_is_crossed(&atlas->landmarks.items[i].area, way->stroke);
}

/* The run's bits in one word of `skip`, less those that are set. */
static inline uint64_t find_wanted(struct run run, uint32_t word, const uint64_t *skip)
{
    const uint32_t first = MAX_OF(run.first, word * 64) - word * 64;
    const uint32_t beyond = word * 64 + 64 - MIN_OF(run.end, word * 64 + 64);
    return (UINT64_MAX << first) & (UINT64_MAX >> beyond) & ~(skip == NULL ? 0 : skip[word]);
}

void atlas_visit_reached(const struct atlas *atlas, uint32_t floor, const struct stroke *stroke,
                         const uint64_t *skip, landmark_visitor *visit, void *context)
{
    if (atlas == NULL) {
        return;
    }
    const struct atlas_index *index = atlas->index;
    const struct way way = way_of(stroke);
    for (uint32_t at = index->first_layers[floor]; at < index->first_layers[floor + 1]; at++) {
        const struct layer *layer = &index->layers.items[at];
        const bool has_regions = layer->has_regions;
        struct rows rows = find_rows(layer, way.box, has_regions ? layer->margin : stroke->radius);
        for (struct run run; take_run(&rows, &run);) {
            for (uint32_t word = run.first / 64; word * 64 < run.end; word++) {
                for (uint64_t bits = find_wanted(run, word, skip); bits != 0; bits &= bits - 1) {
                    const uint32_t i = word * 64 + (uint32_t)__builtin_ctzll(bits);
                    const bool is_reached =
                        has_regions ? way_enters(&way, atlas, i) : way_sees(&way, index->pins[i]);
                    /* A visitor may have set the bit since the word was read. */
                    if (is_reached && (find_wanted(run, word, skip) >> i % 64 & 1) != 0) {
                        visit(context, &atlas->landmarks.items[i]);
                    }
                }
            }
        }
    }
}

void atlas_prefetch(const struct atlas *atlas, uint32_t floor, float x, float z, float radius,
                    const uint64_t *skip)
{
    const struct atlas_index *index = atlas->index;
    if (index->first_layers[floor] == index->first_layers[floor + 1]) {
        return;
    }
    const struct layer *layer = &index->layers.items[index->first_layers[floor]];
    struct rows rows = find_rows(layer, (struct box){x, z, x, z}, radius);
    for (struct run run; rows.left <= MOST_PREFETCHED_ROWS && take_run(&rows, &run);) {
        __builtin_prefetch(&skip[run.first / 64]);
        __builtin_prefetch(&index->pins[run.first]);
        __builtin_prefetch(&index->pins[run.end]);
    }
}

/* Wider than the cells by more than rounding can move a place. */
static struct box box_around(const struct geometry *geometry, struct cell_rect rect)
{
    const float size = geometry->cell_size;
    const float slack = 2 * size + (fabsf(geometry->min_x) + fabsf(geometry->min_z)) * 1e-6F;
    const float x = geometry->min_x + (float)rect.x * size;
    const float z = geometry->min_z + (float)rect.z * size;
    return (struct box){x - slack, z - slack, x + (float)rect.width * size + slack,
                        z + (float)rect.depth * size + slack};
}

static struct cell_rect cell_of(const struct atlas_index *index, uint32_t i)
{
    struct cell cell = {0};
    geometry_find_cell(&index->geometry, index->pins[i].x, index->pins[i].z, &cell);
    return (struct cell_rect){cell.x, cell.z, 1, 1};
}

static void visit_rect(const struct atlas *atlas, uint32_t floor, struct cell_rect rect,
                       bool wants_goals, landmark_visitor *visit, void *context)
{
    if (atlas == NULL || rect.width == 0) {
        return;
    }
    const struct atlas_index *index = atlas->index;
    for (uint32_t at = index->first_layers[floor]; at < index->first_layers[floor + 1]; at++) {
        const struct layer *layer = &index->layers.items[at];
        if (wants_goals && !layer->has_goals) {
            continue;
        }
        struct rows rows =
            find_rows(layer, box_around(&index->geometry, rect), wants_goals ? layer->margin : 0);
        for (struct run run; take_run(&rows, &run);) {
            for (uint32_t i = run.first; i < run.end; i++) {
                const struct cell_rect cells = wants_goals ? index->bounds[i] : cell_of(index, i);
                if (cell_rect_intersection(cells, rect).width > 0) {
                    visit(context, &atlas->landmarks.items[i]);
                }
            }
        }
    }
}

void atlas_visit_goals(const struct atlas *atlas, uint32_t floor, struct cell_rect rect,
                       landmark_visitor *visit, void *context)
{
    visit_rect(atlas, floor, rect, true, visit, context);
}

void atlas_visit_within(const struct atlas *atlas, uint32_t floor, struct cell_rect rect,
                        landmark_visitor *visit, void *context)
{
    visit_rect(atlas, floor, rect, false, visit, context);
}
