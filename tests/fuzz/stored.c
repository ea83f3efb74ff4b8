/* What the database holds: blocks of cells, journal records and the weather's parts. */
#include "engine/record.h"
#include "engine/record_cells.h"
#include "fuzz/samples.h"
#include "fuzz/tape.h"
#include "grid/block.h"
#include "weather/effects.h"

/* Its edges cut through blocks, tiles and plots. */
static struct geometry ragged_geometry(void)
{
    return sample_geometry(83, 70);
}

/* A block's number in one byte, and then the block. Only what packing makes may be accepted. */
static bool run_block(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    const struct geometry geometry = ragged_geometry();
    const uint32_t number = tape_byte(&input);
    struct grid *grid = grid_create(&geometry);
    const enum fog_status status = block_unpack(grid, number, input);
    struct block_view view;
    MUST((status == FOG_OK) == block_view(&geometry, number, input, &view));
    if (status == FOG_OK) {
        struct packed_blocks packed = {0};
        MUST(block_pack_changed(grid, 0, &packed) == FOG_OK);
        MUST(bytes_equal(buffer_bytes(&packed.bytes), input) ||
             grid_coverage(grid) == geometry_full_coverage(&geometry));
        packed_blocks_free(&packed);
        uint8_t cells[83 * 70];
        memset(cells, CELL_UNEXPLORED, sizeof cells);
        grid_overlay(grid, geometry_rect(&geometry), cells, geometry.cells_x);
        uint64_t coverage = 0;
        for (size_t i = 0; i < sizeof cells; i++) {
            coverage += (uint64_t)(CELL_UNEXPLORED - cells[i]);
        }
        MUST(coverage == grid_coverage(grid));
    } else {
        MUST(status == FOG_DAMAGED && grid_coverage(grid) == 0);
    }
    grid_destroy(grid);
    return status == FOG_OK;
}

static void sow_blocks(const struct fuzz_target *target, fuzz_sower *sower)
{
    const struct geometry geometry = ragged_geometry();
    struct grid *grid = sample_grid(&geometry);
    struct packed_blocks packed = {0};
    MUST(block_pack_changed(grid, 0, &packed) == FOG_OK);
    for (size_t i = 0, at = 0; i < packed.blocks.count; at += packed.blocks.items[i++].size) {
        struct buffer seed = {0};
        buffer_append(&seed, &(uint8_t){(uint8_t)packed.blocks.items[i].number}, 1);
        buffer_append(&seed, packed.bytes.data + at, packed.blocks.items[i].size);
        sower(target, buffer_bytes(&seed));
        buffer_free(&seed);
    }
    packed_blocks_free(&packed);
    grid_destroy(grid);
}

/* Replay takes a failure to unpack for a lack of memory, so the reader must have refused it. */
static bool run_record(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    struct record_reader reader = {.rest = input};
    struct cell_set cells = {0};
    const uint8_t *unpacked = NULL;
    for (const struct entry *entry; (entry = record_read(&reader)) != NULL;) {
        MUST(entry->character != 0 || entry->kind == ENTRY_MARK);
        if (entry->kind == ENTRY_SHAPED && entry->shape.cells.data != unpacked) {
            struct shape shape = entry->shape;
            unpacked = shape.cells.data;
            MUST(cell_set_reset(&cells, shape.rect) == FOG_OK);
            MUST(record_unpack_cells(&shape.cells, shape.rect, &cells));
        } else if (entry->kind == ENTRY_LEASH) {
            struct leash leash;
            MUST(record_unpack_leash(entry->leash, &leash));
        }
    }
    MUST(reader.is_damaged || reader.rest.size == 0);
    cell_set_free(&cells);
    return !reader.is_damaged;
}

static void sow_records(const struct fuzz_target *target, fuzz_sower *sower)
{
    struct buffer out = {0};
    struct cell_set cells = {0};
    MUST(cell_set_reset(&cells, (struct cell_rect){1, 2, 70, 3}) == FOG_OK);
    cell_set_add_run(&cells, (struct cell){3, 3}, 66);
    const struct stroke stroke = {1, 2, 3, 4, 5};
    struct record_writer writer = record_open(&out, 1, 1, 1, 0);
    record_write_step(&writer, &(struct step){7, 1, {1, 1, 0, 500, 1, 2, 3}, 4, 9, STEP_SWEEPS});
    record_write_stroke(&writer, group_owner(3), &stroke);
    record_write_shape(&writer, &(struct drawing){{1, 0, 0}, stroke, &cells, 600});
    record_write_shaped(&writer, 7);
    record_write_payment(&writer, &(struct payment){7, 100, 2, {.scene = 1, .xp = 100}});
    record_write_discovery(&writer, 7, (struct discovery){5, 50});
    record_write_leash(&writer, 7, &(struct leash){0});
    record_write_leave(&writer, 7);
    record_write_mark(&writer);
    MUST(record_close(&writer));
    sower(target, buffer_bytes(&out));
    cell_set_free(&cells);
    buffer_free(&out);
}

struct yard {
    struct geometry geometry;
    struct layer_names names;
    struct effects *effects;
};

static void yard_open(struct yard *yard)
{
    *yard = (struct yard){.geometry = ragged_geometry()};
    MUST(layer_names_add(&yard->names, "heat", NULL) == FOG_OK);
    yard->effects = effects_create(&yard->geometry, 1, &yard->names);
    const struct emitter fire = {{{layer_key("heat"), 9}}, .run_ms = 1000};
    const struct trigger alarm = {layer_key("heat"), 0.1F, .stops = "fire"};
    MUST(effects_put_emitter(yard->effects, "fire", 0, (struct cell){1, 1}, &fire) == FOG_OK);
    MUST(effects_put_trigger(yard->effects, "alarm", 0, (struct cell){1, 1}, &alarm) == FOG_OK);
}

static void yard_step(struct yard *yard)
{
    const struct air air = air_default(&yard->names);
    uint64_t work = 0;
    MUST(effects_step(yard->effects, &(struct effects_floor){NULL, &air}, 100, 2, &work) == FOG_OK);
}

static void load_again(void *effects, const char *part, struct bytes bytes)
{
    MUST(effects_load(effects, part, bytes) == FOG_OK);
}

/* A part's name, a zero, and its bytes. The weather must go on from there, and be fit to keep. */
static bool run_weather(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    char *part = fuzz_text(input);
    const size_t skipped = MIN_OF(strlen(part) + 1, input.size);
    struct yard yards[2];
    yard_open(&yards[0]);
    const enum fog_status status = effects_load(
        yards[0].effects, part, (struct bytes){input.data + skipped, input.size - skipped});
    MUST(status == FOG_OK || status == FOG_DAMAGED);
    if (status == FOG_OK) {
        yard_step(&yards[0]);
        yard_open(&yards[1]);
        MUST(effects_save(yards[0].effects, true, load_again, yards[1].effects) == FOG_OK);
        MUST(effects_step_count(yards[0].effects) == effects_step_count(yards[1].effects));
        effects_destroy(yards[1].effects);
    }
    effects_destroy(yards[0].effects);
    free(part);
    return status == FOG_OK;
}

struct sowing {
    const struct fuzz_target *target;
    fuzz_sower *sower;
};

static void sow_part(void *context, const char *part, struct bytes bytes)
{
    const struct sowing *sowing = context;
    struct buffer seed = {0};
    buffer_append(&seed, part, strlen(part) + 1);
    buffer_append(&seed, bytes.data, bytes.size);
    sowing->sower(sowing->target, buffer_bytes(&seed));
    buffer_free(&seed);
}

static void sow_weather(const struct fuzz_target *target, fuzz_sower *sower)
{
    struct yard yard;
    yard_open(&yard);
    yard_step(&yard);
    MUST(effects_save(yard.effects, true, sow_part, &(struct sowing){target, sower}) == FOG_OK);
    effects_destroy(yard.effects);
}

const struct fuzz_target stored_targets[] = {
    {.name = "block", .run = run_block, .sow = sow_blocks},
    {.name = "record", .run = run_record, .sow = sow_records},
    {.name = "weather", .run = run_weather, .sow = sow_weather},
    {0},
};
