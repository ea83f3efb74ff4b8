#include "client/c/visible.h"

#include "base/limits.h"

static uint64_t end_of(struct fog_run run)
{
    return (uint64_t)run.first + run.count;
}

void client_visible_clear(struct client_visible *visible)
{
    *visible = (struct client_visible){.runs = {visible->runs.items, 0, visible->runs.capacity}};
}

static bool is_on_grid(struct fog_run run, uint32_t cells_x)
{
    return run.count > 0 && cells_x > 0 && run.count <= cells_x - run.first % cells_x &&
           run.first / cells_x < LIMIT_SCENE_SIDE_CELLS;
}

bool client_visible_is_same_place(const struct client_visible *a, const struct client_visible *b)
{
    return a->instance == b->instance && a->floor == b->floor && a->cells_x == b->cells_x;
}

static enum fog_status append_run(struct client_visible *visible, struct fog_run run,
                                  struct fog_error *error)
{
    const size_t count = visible->runs.count;
    const uint64_t end = count == 0 ? 0 : end_of(visible->runs.items[count - 1]);
    if (!is_on_grid(run, visible->cells_x) || run.first < end) {
        return error_fail(error, FOG_PROTOCOL,
                          "the daemon sent %u visible cells from %u, which are out of order or "
                          "off a grid %u wide",
                          run.count, run.first, visible->cells_x);
    }
    /* Joining those that touch gives each set one spelling, however it was cut. */
    if (count > 0 && run.first == end && run.first % visible->cells_x != 0) {
        visible->runs.items[count - 1].count += run.count;
    } else if (count == FOG_MAX_RUNS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the view has more than %d runs of cells; watch it without cells",
                          FOG_MAX_RUNS);
    } else if (!ARRAY_PUSH(&visible->runs, run)) {
        return error_no_memory(error);
    }
    visible->cell_count += run.count;
    return FOG_OK;
}

enum fog_status client_visible_append(struct client_visible *visible, const Fog__Visible *part,
                                      struct fog_error *error)
{
    const struct client_visible before = *visible;
    visible->instance = part->instance;
    visible->floor = part->floor;
    visible->cells_x = part->cells_x;
    if (part->n_runs % 2 != 0 || part->cells_x > LIMIT_SCENE_SIDE_CELLS ||
        part->floor >= LIMIT_FLOORS ||
        (before.runs.count > 0 && !client_visible_is_same_place(&before, visible))) {
        return error_fail(error, FOG_PROTOCOL,
                          "the daemon sent visible cells that are not pairs on one grid");
    }
    enum fog_status status = FOG_OK;
    for (size_t i = 0; status == FOG_OK && i < part->n_runs; i += 2) {
        status = append_run(visible, (struct fog_run){part->runs[i], part->runs[i + 1]}, error);
    }
    return status;
}

static void widen(struct cell_rect *dirty, struct fog_run run, uint32_t cells_x)
{
    const struct cell_rect rect = {run.first % cells_x, run.first / cells_x, run.count, 1};
    *dirty = cell_rect_union(*dirty, rect);
}

bool client_visible_compare(const struct client_visible *a, const struct client_visible *b,
                            struct cell_rect *dirty)
{
    const bool has_moved = !client_visible_is_same_place(a, b);
    bool differs = has_moved;
    for (size_t i = 0, j = 0; i < a->runs.count || j < b->runs.count;) {
        const bool has_both = i < a->runs.count && j < b->runs.count;
        if (has_both && !has_moved && a->runs.items[i].first == b->runs.items[j].first &&
            a->runs.items[i].count == b->runs.items[j].count) {
            i++;
            j++;
            continue;
        }
        differs = true;
        if (has_both ? a->runs.items[i].first <= b->runs.items[j].first : i < a->runs.count) {
            widen(dirty, a->runs.items[i++], a->cells_x);
        } else {
            widen(dirty, b->runs.items[j++], b->cells_x);
        }
    }
    return differs;
}

size_t client_visible_seek(const struct client_visible *visible, uint64_t index)
{
    size_t low = 0;
    for (size_t high = visible->runs.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (end_of(visible->runs.items[middle]) <= index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
