/* The call that gives an instance's walls as they are now, some rows at a time. */
#include "admin/handlers.h"
#include "admin/site.h"
#include "grid/bit_row.h"

enum {
    /* A page ends with the row that reaches either. */
    PAGE_RUNS = 16384,
    PAGE_CELLS = 1 << 24,
};

struct page {
    json_t *runs[WALL_KINDS];
    size_t run_count;
};

static void add_row(struct page *page, const struct walls *walls, uint32_t z)
{
    const uint32_t width = walls->cells_x;
    for (enum wall_kind kind = 0; kind < WALL_KINDS; kind++) {
        const uint64_t *row = walls_row(walls, kind, z);
        for (uint32_t x = bit_row_find(row, 0, width, true); x < width; page->run_count++) {
            const uint32_t end = bit_row_find(row, x, width, false);
            page->runs[kind] =
                json_append_run(page->runs[kind], (struct cell_run){x + z * width, end - x});
            x = bit_row_find(row, end, width, true);
        }
    }
}

static enum fog_status list_walls(struct request *request)
{
    struct site site;
    if (site_read(request, &site) != FOG_OK) {
        return request->error.status;
    }
    const struct geometry *geometry = &site.scene->plan.geometry;
    const int64_t rows = geometry->cells_z;
    int64_t first = 0;
    int64_t end = rows;
    if (request_integer(request, "from_row", OPTIONAL, 0, rows - 1, &first) != FOG_OK ||
        request_integer(request, "end_row", OPTIONAL, first + 1, rows, &end) != FOG_OK) {
        return request->error.status;
    }
    const struct walls *walls = instance_surroundings(site.scene, site.instance, site.floor).walls;
    const int64_t page_end = MIN_OF(first + PAGE_CELLS / geometry->cells_x, end);
    struct page page = {{json_array(), json_array(), json_array()}, 0};
    uint32_t z = (uint32_t)(walls ? first : end);
    while (z < page_end && page.run_count < PAGE_RUNS) {
        add_row(&page, walls, z++);
    }
    return request_answer(
        request,
        json_pack("{s:i, s:i, s:b, s:o, s:o, s:o, s:o}", "cells_x", (int)geometry->cells_x,
                  "cells_z", (int)geometry->cells_z, "has_walls", walls != NULL, "next_row",
                  z < end ? json_integer(z) : json_null(), "solid", page.runs[WALL_SOLID], "low_x",
                  page.runs[WALL_LOW_X], "low_z", page.runs[WALL_LOW_Z]));
}

const struct call_handler walls_call = {
    "walls", ROLES_READERS, " scene floor instance from_row end_row ", .prepare = list_walls};
