#include "fuzz/samples.h"

#include <sodium.h>

#include "fuzz/tape.h"
#include "wire/fow.h"

enum {
    INN_SIDE = 24
};

struct signing_key sample_key(void)
{
    struct signing_key key = {0};
    crypto_sign_seed_keypair(key.public_key, key.secret_key,
                             (const uint8_t[crypto_sign_SEEDBYTES]){1});
    return key;
}

struct geometry sample_geometry(float width, float depth)
{
    struct geometry geometry = {.width = width, .depth = depth, .cell_size = 1};
    MUST(geometry_complete(&geometry, NULL) == FOG_OK);
    return geometry;
}

struct grid *sample_grid(const struct geometry *geometry)
{
    struct grid *grid = grid_create(geometry);
    const struct stroke stroke = {2, 2, geometry->width - 4, 2, geometry->depth / 2};
    uint64_t gained;
    MUST(grid != NULL && grid_reveal(grid, kernel_available(0), &stroke, 1, &gained) == FOG_OK);
    return grid;
}

static void fill_row(void *context, uint32_t z, uint8_t *cells)
{
    (void)context;
    memset(cells, (int)(z * 11), INN_SIDE);
}

void sample_write_fow(struct buffer *out)
{
    struct fog_error error;
    const struct fow fow = {1, "inn", .geometry = sample_geometry(INN_SIDE, INN_SIDE)};
    MUST_SUCCEED(fow_write(&fow, fill_row, NULL, out, &error));
}

void sample_sign_snapshot(struct bytes *tape, const struct signing_key *key, struct buffer *out)
{
    struct bytes zeros = {0};
    tape = tape != NULL ? tape : &zeros;
    struct snapshot snapshot = {"fuzz", 1, "inn", .geometry = sample_geometry(INN_SIDE, INN_SIDE)};
    snapshot.epoch = 1 + tape_byte(tape) % 2U;
    snapshot.base_revision = tape_byte(tape) % 4U;
    snapshot.revision = snapshot.base_revision + 1;
    snapshot.is_update = snapshot.base_revision > 0;
    snapshot.group_count = tape_byte(tape) % 2U;
    snapshot.groups[0] = 1;
    struct tiles *tiles = &snapshot.planes[tape_byte(tape) % PLANE_COUNT];
    uint8_t cells[TILE_CELLS];
    memset(cells, tape_byte(tape), sizeof cells);
    buffer_append(&tiles->cells, cells, sizeof cells);
    const struct snapshot_perk perk = {"notes", "10"};
    const struct snapshot_landmark well = {"well", "Well", .is_found = tape_byte(tape) % 2 == 0};
    MUST(ARRAY_PUSH(&tiles->numbers, 0) && ARRAY_PUSH(&tiles->clear_runs, 2) &&
         ARRAY_PUSH(&tiles->clear_runs, 1) && ARRAY_PUSH(&snapshot.perks, perk) &&
         ARRAY_PUSH(&snapshot.landmarks, well));
    struct fog_error error;
    MUST_SUCCEED(snapshot_sign(&snapshot, key, out, &error));
    snapshot_free(&snapshot);
}
