#include "fogctl/parts.h"

#include <string.h>

#include "wire/fow.h"

/* Each fits a frame even if it does not compress at all. */
enum {
    PART_TILES = 3500,
    PART_RUN_NUMBERS = 1 << 17,
    PART_LANDMARKS = 3000,
};

/* Some of a file's rows, with fog in all the others. */
struct band {
    const struct fow *fow;
    const struct grid *grid;
    uint32_t first_z;
    uint32_t depth;
};

static void supply_row(void *context, uint32_t z, uint8_t *cells)
{
    const struct band *band = context;
    const uint32_t width = band->fow->geometry.cells_x;
    memset(cells, CELL_UNEXPLORED, width);
    if (z >= band->first_z && z - band->first_z < band->depth) {
        grid_overlay(band->grid, (struct cell_rect){0, z, width, 1}, cells, width);
    }
}

static enum fog_status import_bands(struct fog_client *client, int64_t character, uint32_t floor,
                                    struct band band, struct fog_error *error)
{
    enum fog_status status = FOG_OK;
    while (status == FOG_OK && band.first_z < band.fow->geometry.cells_z) {
        struct buffer file = {0};
        status = fow_write(band.fow, supply_row, &band, &file, error);
        if (status == FOG_OK && file.size > FOG_MAX_FILE_BYTES && band.depth > 1) {
            band.depth /= 2;
        } else if (status == FOG_OK) {
            status = fog_import(client, character, floor, file.data, file.size, error);
            band.first_z += band.depth;
        }
        buffer_free(&file);
    }
    return status;
}

enum fog_status parts_import(struct fog_client *client, int64_t character, uint32_t floor,
                             struct bytes file, struct fog_error *error)
{
    if (file.size <= FOG_MAX_FILE_BYTES) {
        return fog_import(client, character, floor, file.data, file.size, error);
    }
    struct fow fow;
    struct grid *grid;
    if (fow_open(file, &fow, error) != FOG_OK ||
        (grid = fow_read_cells(&fow, &fow.geometry, error)) == NULL) {
        return error->status;
    }
    const struct band band = {&fow, grid, .depth = fow.geometry.cells_z};
    const enum fog_status status = import_bands(client, character, floor, band, error);
    grid_destroy(grid);
    return status;
}

struct sender {
    struct fog_client *client;
    struct signing_key key; /* A throwaway: the format wants a signature, but none is checked. */
    struct snapshot bare;   /* Everything but the planes and the landmarks. */
    uint32_t flags;
    struct fog_error failure; /* Sticky. */
};

/* False, with nothing sent, if it is too large. */
static bool try_part(struct sender *sender, const struct snapshot *part)
{
    struct buffer encoded = {0};
    const bool is_signed = sender->failure.status == FOG_OK &&
                           snapshot_sign(part, &sender->key, &encoded, &sender->failure) == FOG_OK;
    const bool fits = encoded.size <= FOG_MAX_FILE_BYTES;
    if (is_signed && fits) {
        fog_restore(sender->client, encoded.data, encoded.size, sender->flags, &sender->failure);
        sender->flags |= FOG_CONTINUES;
    }
    buffer_free(&encoded);
    return fits;
}

static void send_part(struct sender *sender, const struct snapshot *part)
{
    if (!try_part(sender, part)) {
        error_set(&sender->failure, FOG_OVER_LIMIT, "a part of the map does not fit a frame");
    }
}

static void send_plane(struct sender *sender, const struct tiles *whole, enum plane plane)
{
    for (size_t at = 0; at < whole->clear_runs.count; at += PART_RUN_NUMBERS) {
        struct snapshot part = sender->bare;
        struct tiles *tiles = &part.planes[plane];
        tiles->clear_runs.items = whole->clear_runs.items + at;
        tiles->clear_runs.count = MIN_OF(whole->clear_runs.count - at, (size_t)PART_RUN_NUMBERS);
        send_part(sender, &part);
    }
    for (size_t at = 0; at < whole->numbers.count; at += PART_TILES) {
        struct snapshot part = sender->bare;
        struct tiles *tiles = &part.planes[plane];
        tiles->numbers.items = whole->numbers.items + at;
        tiles->numbers.count = MIN_OF(whole->numbers.count - at, (size_t)PART_TILES);
        tiles->cells.data = whole->cells.data + at * TILE_CELLS;
        tiles->cells.size = tiles->numbers.count * TILE_CELLS;
        send_part(sender, &part);
    }
}

static void send_in_parts(struct sender *sender, const struct snapshot *whole)
{
    sender->bare = *whole;
    memset(sender->bare.planes, 0, sizeof sender->bare.planes);
    sender->bare.landmarks.count = 0;
    for (size_t at = 0; at < whole->landmarks.count; at += PART_LANDMARKS) {
        struct snapshot part = sender->bare;
        part.landmarks.items = whole->landmarks.items + at;
        part.landmarks.count = MIN_OF(whole->landmarks.count - at, (size_t)PART_LANDMARKS);
        send_part(sender, &part);
    }
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++) {
        send_plane(sender, &whole->planes[plane], plane);
    }
}

enum fog_status parts_restore(struct fog_client *client, const struct snapshot *snapshot,
                              struct bytes as_signed, struct fog_error *error)
{
    if (as_signed.size > 0 && as_signed.size <= FOG_MAX_FILE_BYTES) {
        return fog_restore(client, as_signed.data, as_signed.size, 0, error);
    }
    struct sender sender = {.client = client, .flags = FOG_UNVERIFIED};
    signing_key_generate(&sender.key, NULL);
    if (as_signed.size > 0 || !try_part(&sender, snapshot)) {
        send_in_parts(&sender, snapshot);
    }
    *error = sender.failure;
    return sender.failure.status;
}
