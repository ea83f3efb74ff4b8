#include "render/heat_sheet.h"

#include <stdlib.h>
#include <string.h>

struct heat_blend heat_sheet_blend(const struct heat_sheet *sheet, struct cell_rect cells)
{
    const struct lattice *lattice = &sheet->lattice;
    struct heat_blend blend = {0};
    cells = cell_rect_intersection(cells, lattice->cells);
    if (cells.width == 0) {
        return blend;
    }
    const uint32_t x = cells.x - lattice->cells.x;
    const uint32_t z = cells.z - lattice->cells.z;
    uint64_t sums[2] = {0}; /* By whether it is explorable. */
    for (size_t row = z / lattice->step; row * lattice->step < z + cells.depth; row++) {
        for (size_t column = x / lattice->step; column * lattice->step < x + cells.width;
             column++) {
            const size_t at = row * lattice->columns + column;
            const bool is_explorable = sheet->ground[at] & HEAT_EXPLORABLE;
            sums[is_explorable] += sheet->counts[at];
            blend.samples++;
            blend.explorable += is_explorable;
            blend.solid += sheet->ground[at] & HEAT_SOLID;
        }
    }
    const uint64_t sum = sums[blend.explorable > 0];
    const uint32_t parts = blend.explorable > 0 ? blend.explorable : blend.samples;
    blend.count = sum == 0 ? 0 : (uint32_t)((sum - 1) / parts + 1);
    return blend;
}

/* Marks the unvisited samples on a mask whose cells stand for samples. */
static enum fog_status tally(const struct heat_sheet *sheet, struct heat_findings *findings,
                             struct mask *unvisited)
{
    const struct lattice *lattice = &sheet->lattice;
    enum fog_status status = FOG_OK;
    for (uint32_t row = 0; row < lattice->rows; row++) {
        uint32_t run = 0;
        for (uint32_t column = 0; status == FOG_OK && column <= lattice->columns; column++) {
            const size_t at = (size_t)row * lattice->columns + column;
            if (column < lattice->columns && sheet->ground[at] & HEAT_EXPLORABLE) {
                const struct cell_rect cells = lattice_cells(lattice, column, row);
                const uint32_t count = sheet->counts[at];
                findings->explorable += (uint64_t)cells.width * cells.depth;
                if (count == 0) {
                    findings->unvisited += (uint64_t)cells.width * cells.depth;
                    run++;
                    continue;
                }
                findings->least = findings->most > 0 ? MIN_OF(findings->least, count) : count;
                findings->most = MAX_OF(findings->most, count);
            }
            if (run > 0) {
                status = mask_add_run(unvisited, (struct cell){column - run, row}, run);
                run = 0;
            }
        }
    }
    return status;
}

/* How many steps each unvisited sample is from other ground or the edge. 0 for the rest. */
static uint16_t *measure_depths(const struct heat_sheet *sheet)
{
    const size_t columns = sheet->lattice.columns;
    const size_t rows = sheet->lattice.rows;
    uint16_t *depths = calloc(columns * rows, sizeof *depths);
    for (size_t row = 0, at = 0; depths != NULL && row < rows; row++) {
        for (size_t column = 0; column < columns; column++, at++) {
            const bool is_edge =
                row == 0 || column == 0 || row == rows - 1 || column == columns - 1;
            if (sheet->counts[at] == 0 && sheet->ground[at] & HEAT_EXPLORABLE) {
                depths[at] =
                    is_edge ? 1 : (uint16_t)(1 + MIN_OF(depths[at - 1], depths[at - columns]));
            }
        }
    }
    for (size_t at = columns * rows; depths != NULL && at-- > 0;) {
        if (depths[at] > 1) {
            const int beyond = MIN_OF(depths[at + 1], depths[at + columns]);
            depths[at] = (uint16_t)MIN_OF(depths[at], beyond + 1);
        }
    }
    return depths;
}

/*
 * The sample nearest a bent patch's middle is on its rim, where a number would seem to belong to a
 * neighbour. This floods the patch, using up its depths, to find the deepest instead.
 */
static bool move_inwards(const struct lattice *lattice, uint16_t *depths, struct cell *inside)
{
    ARRAY(struct cell) front = {0};
    uint16_t deepest = 0;
    bool has_room = ARRAY_PUSH(&front, *inside);
    while (has_room && front.count > 0) {
        const size_t count = front.count;
        for (size_t i = 0; i < count; i++) {
            const struct cell at = front.items[i];
            if (at.x >= lattice->columns || at.z >= lattice->rows) {
                continue;
            }
            uint16_t *depth = &depths[(size_t)at.z * lattice->columns + at.x];
            *inside = *depth > deepest ? at : *inside;
            deepest = MAX_OF(deepest, *depth);
            const struct cell around[] = {
                {at.x - 1, at.z}, {at.x + 1, at.z}, {at.x, at.z - 1}, {at.x, at.z + 1}};
            for (size_t side = 0; *depth > 0 && side < COUNT_OF(around); side++) {
                has_room &= ARRAY_PUSH(&front, around[side]);
            }
            *depth = 0;
        }
        front.count -= count;
        memmove(front.items, front.items + count, front.count * sizeof *front.items);
    }
    free(front.items);
    return has_room;
}

static struct remnant in_cells(const struct lattice *lattice, struct remnant patch)
{
    const struct cell_rect samples = patch.bounds;
    const struct cell_rect bounds = cell_rect_union(
        lattice_cells(lattice, samples.x, samples.z),
        lattice_cells(lattice, samples.x + samples.width - 1, samples.z + samples.depth - 1));
    return (struct remnant){
        MIN_OF(patch.cells * lattice->step * lattice->step, (uint64_t)bounds.width * bounds.depth),
        bounds, lattice_centre(lattice, patch.inside.x, patch.inside.z)};
}

enum fog_status heat_sheet_study(const struct heat_sheet *sheet, struct heat_findings *findings,
                                 struct fog_error *error)
{
    const struct lattice *lattice = &sheet->lattice;
    const struct geometry samples = {.width = (float)lattice->columns,
                                     .depth = (float)lattice->rows,
                                     .cell_size = 1,
                                     .cells_x = lattice->columns,
                                     .cells_z = lattice->rows};
    *findings = (struct heat_findings){.patch_count = HEAT_PATCHES};
    struct mask *unvisited = mask_create(&samples);
    struct grid *all_fog = grid_create(&samples);
    uint16_t *depths = measure_depths(sheet);
    enum fog_status status =
        depths == NULL || unvisited == NULL || all_fog == NULL ||
                tally(sheet, findings, unvisited) != FOG_OK
            ? error_no_memory(error)
            : completion_find_remnants(all_fog, unvisited, &(struct area){.kind = AREA_ALL},
                                       findings->patches, &findings->patch_count,
                                       &findings->patch_total, error);
    for (size_t i = 0; status == FOG_OK && i < findings->patch_count; i++) {
        if (!move_inwards(lattice, depths, &findings->patches[i].inside)) {
            status = error_no_memory(error);
        }
        findings->patches[i] = in_cells(lattice, findings->patches[i]);
    }
    free(depths);
    grid_destroy(all_fog);
    mask_destroy(unvisited);
    return status;
}
