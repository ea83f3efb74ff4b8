#include "render/heat_sheet.h"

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

static bool is_all_unvisited(const struct heat_sheet *sheet, struct cell_rect samples)
{
    const struct lattice *lattice = &sheet->lattice;
    bool is_so = true;
    for (size_t row = samples.z; is_so && row < samples.z + samples.depth; row++) {
        for (size_t column = samples.x; is_so && column < samples.x + samples.width; column++) {
            const size_t at = row * lattice->columns + column;
            is_so = sheet->counts[at] == 0 && sheet->ground[at] & HEAT_EXPLORABLE;
        }
    }
    return is_so;
}

/*
 * A bent patch's sample nearest its middle is on its rim, where a number would seem to belong to a
 * neighbour. This grows a square from there, towards whichever corner has room, and takes its
 * middle.
 */
static struct cell move_inwards(const struct heat_sheet *sheet, struct cell start)
{
    struct cell corner = start;
    uint32_t side = 1;
    for (uint32_t way = 0, failures = 0; failures < 4; way++) {
        const struct cell moved = {corner.x - way % 2, corner.z - way / 2 % 2};
        const uint32_t column = way % 2 ? moved.x : corner.x + side;
        const uint32_t row = way / 2 % 2 ? moved.z : corner.z + side;
        failures++;
        if (column < sheet->lattice.columns && row < sheet->lattice.rows &&
            is_all_unvisited(sheet, (struct cell_rect){column, moved.z, 1, side + 1}) &&
            is_all_unvisited(sheet, (struct cell_rect){moved.x, row, side + 1, 1})) {
            corner = moved;
            side++;
            failures = 0;
        }
    }
    return (struct cell){corner.x + side / 2, corner.z + side / 2};
}

static struct remnant in_cells(const struct heat_sheet *sheet, struct remnant patch)
{
    const struct lattice *lattice = &sheet->lattice;
    const struct cell inside = move_inwards(sheet, patch.inside);
    const struct cell_rect samples = patch.bounds;
    const struct cell_rect bounds = cell_rect_union(
        lattice_cells(lattice, samples.x, samples.z),
        lattice_cells(lattice, samples.x + samples.width - 1, samples.z + samples.depth - 1));
    return (struct remnant){
        MIN_OF(patch.cells * lattice->step * lattice->step, (uint64_t)bounds.width * bounds.depth),
        bounds, lattice_centre(lattice, inside.x, inside.z)};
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
    const enum fog_status status =
        unvisited == NULL || all_fog == NULL || tally(sheet, findings, unvisited) != FOG_OK
            ? error_no_memory(error)
            : completion_find_remnants(all_fog, unvisited, &(struct area){.kind = AREA_ALL},
                                       findings->patches, &findings->patch_count,
                                       &findings->patch_total, error);
    for (size_t i = 0; status == FOG_OK && i < findings->patch_count; i++) {
        findings->patches[i] = in_cells(sheet, findings->patches[i]);
    }
    grid_destroy(all_fog);
    mask_destroy(unvisited);
    return status;
}
