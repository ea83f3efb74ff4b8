/* The call that says where everyone on a floor is now. */
#include <math.h>
#include <stdlib.h>

#include "admin/handlers.h"
#include "admin/site.h"
#include "admin/window.h"
#include "base/random.h"
#include "engine/attendance.h"

enum {
    MOST_POSITIONS = 10000,
    MOST_CANDIDATES = 3 * MOST_POSITIONS, /* Half as many is still well past any limit. */
};

struct position {
    uint64_t lot; /* Drawn from the id, so the same ones are kept each time there are too many. */
    int64_t character;
    float x;
    float z;
};

struct turnout {
    const struct geometry *geometry;
    bool is_bounded;
    struct cell_rect cells;
    int64_t limit;
    int64_t time_ms;
    int64_t total;
    uint64_t highest_lot; /* Of those that could still be kept. */
    ARRAY(struct position) found;
};

static void halve_candidates(struct turnout *turnout)
{
    size_t kept = 0;
    turnout->highest_lot /= 2;
    for (size_t i = 0; i < turnout->found.count; i++) {
        turnout->found.items[kept] = turnout->found.items[i];
        kept += turnout->found.items[i].lot <= turnout->highest_lot;
    }
    turnout->found.count = kept;
}

static bool note(void *context, int64_t character, float x, float z)
{
    struct turnout *turnout = context;
    const struct cell_rect *cells = &turnout->cells;
    struct cell cell;
    if (turnout->is_bounded &&
        !(geometry_find_cell(turnout->geometry, x, z, &cell) && cell.x - cells->x < cells->width &&
          cell.z - cells->z < cells->depth)) {
        return true;
    }
    const uint64_t lot = random_next(&(struct random){(uint64_t)character});
    turnout->total++;
    if (turnout->found.count >= MOST_CANDIDATES) {
        halve_candidates(turnout);
    }
    return lot > turnout->highest_lot ||
           ARRAY_PUSH(&turnout->found, (struct position){lot, character, x, z});
}

static enum fog_status take_census(struct request *request)
{
    struct site site;
    struct turnout *turnout = request_allocate(request, sizeof *turnout);
    if (turnout == NULL || site_read(request, &site) != FOG_OK) {
        return request->error.status;
    }
    struct engine *engine = request->admin->engine;
    turnout->geometry = &site.scene->plan.geometry;
    turnout->limit = MOST_POSITIONS;
    turnout->highest_lot = UINT64_MAX;
    turnout->time_ms = engine->now.wall_ms;
    turnout->is_bounded = request_has(request, "x") || request_has(request, "z") ||
                          request_has(request, "width") || request_has(request, "depth");
    if (request_integer(request, "limit", OPTIONAL, 1, MOST_POSITIONS, &turnout->limit) != FOG_OK ||
        (turnout->is_bounded &&
         window_read_cells(request, turnout->geometry, &turnout->cells) != FOG_OK)) {
        return request->error.status;
    }
    return attendance_visit(engine, site.scene, site.number, site.floor, note, turnout)
               ? FOG_OK
               : error_no_memory(&request->error);
}

static int compare_lots(const void *a, const void *b)
{
    const uint64_t first = ((const struct position *)a)->lot;
    const uint64_t second = ((const struct position *)b)->lot;
    return (first > second) - (first < second);
}

/* Far quicker than finding a float's shortest digits, and finer than any map. */
static json_t *json_millimetres(float metres)
{
    return json_real(round((double)metres * 1000) / 1000);
}

static enum fog_status write_census(struct request *request, struct database *unused)
{
    (void)unused;
    struct turnout *turnout = request->state;
    const size_t count = MIN_OF(turnout->found.count, (size_t)turnout->limit);
    if (count < turnout->found.count) {
        qsort(turnout->found.items, turnout->found.count, sizeof *turnout->found.items,
              compare_lots);
    }
    json_t *characters = json_array();
    json_t *xs = json_array();
    json_t *zs = json_array();
    for (size_t i = 0; i < count; i++) {
        const struct position *position = &turnout->found.items[i];
        characters = json_append(characters, json_id((uint64_t)position->character));
        xs = json_append(xs, json_millimetres(position->x));
        zs = json_append(zs, json_millimetres(position->z));
    }
    return request_print(request, json_pack("{s:I, s:I, s:o, s:o, s:o}", "time_ms",
                                            (json_int_t)turnout->time_ms, "total",
                                            (json_int_t)turnout->total, "character", characters,
                                            "x", xs, "z", zs));
}

static void free_census(struct request *request)
{
    struct turnout *turnout = request->state;
    free(turnout->found.items);
}

const struct call_handler positions_call = {
    "positions",
    ROLES_READERS,
    " scene floor instance x z width depth limit ",
    .prepare = take_census,
    .query = write_census,
    .clean_up = free_census,
};
