#include "wire/plane.h"

#include <assert.h>
#include <string.h>
#include <zlib.h>

enum {
    DEFLATE_BEST_RATIO = 1032 /* Two bits for a match of 258 bytes. */
};

/* RFC 1950 around one stored block of RFC 1951. Setting up a deflate stream clears 256 KiB. */
static void store(struct bytes cells, struct buffer *stream)
{
    assert(cells.size <= PLANE_STORED_MAX_TILES * TILE_CELLS);
    const uint8_t low = (uint8_t)cells.size;
    const uint8_t high = (uint8_t)(cells.size >> 8);
    const uint8_t head[] = {0x78, 0x01, 0x01, low, high, (uint8_t)~low, (uint8_t)~high};
    const uLong sum = adler32(1, cells.data, (uInt)cells.size);
    const uint8_t tail[] = {(uint8_t)(sum >> 24), (uint8_t)(sum >> 16), (uint8_t)(sum >> 8),
                            (uint8_t)sum};
    buffer_reserve(stream, sizeof head + cells.size + sizeof tail);
    buffer_append(stream, head, sizeof head);
    buffer_append(stream, cells.data, cells.size);
    buffer_append(stream, tail, sizeof tail);
}

static void shrink(struct bytes cells, struct buffer *stream)
{
    uLong size = compressBound((uLong)cells.size);
    uint8_t *room = buffer_reserve(stream, size);
    if (room != NULL &&
        compress2(room, &size, cells.data, (uLong)cells.size, Z_BEST_SPEED) == Z_OK) {
        buffer_advance(stream, size);
    } else {
        stream->failed = true;
    }
}

static enum fog_status check_tile_count(size_t count, struct fog_error *error)
{
    if (count > PLANE_MAX_TILES) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the map has %lu partly explored tiles; a snapshot's limit is %d",
                          (unsigned long)count, PLANE_MAX_TILES);
    }
    return FOG_OK;
}

enum fog_status plane_encode(const struct tiles *tiles, bool deflates, struct buffer *stream,
                             Fog__Plane *plane, struct fog_error *error)
{
    const enum fog_status status = check_tile_count(tiles->numbers.count, error);
    if (status != FOG_OK) {
        return status;
    }
    if (tiles->cells.size > 0) {
        (deflates ? shrink : store)(buffer_bytes(&tiles->cells), stream);
    }
    fog__plane__init(plane);
    plane->n_tiles = tiles->numbers.count;
    plane->tiles = tiles->numbers.items;
    plane->cells = (ProtobufCBinaryData){stream->size, stream->data};
    plane->n_clear_runs = tiles->clear_runs.count;
    plane->clear_runs = tiles->clear_runs.items;
    return stream->failed ? error_no_memory(error) : FOG_OK;
}

static enum fog_status fail_cells(const Fog__Plane *plane, struct fog_error *error)
{
    return error_fail(error, FOG_INVALID,
                      "a plane's cells are not a zlib stream of %d bytes for each of its %lu tiles",
                      TILE_CELLS, (unsigned long)plane->n_tiles);
}

/* The tile count bounds the output, and the stream's length bounds a believable tile count. */
static enum fog_status inflate_cells(const Fog__Plane *plane, struct buffer *cells,
                                     struct fog_error *error)
{
    if (plane->n_tiles == 0) {
        return plane->cells.len == 0 ? FOG_OK : fail_cells(plane, error);
    }
    const uLong expected = (uLong)plane->n_tiles * TILE_CELLS;
    if (expected / DEFLATE_BEST_RATIO >= plane->cells.len) {
        return fail_cells(plane, error);
    }
    uint8_t *room = buffer_reserve(cells, expected);
    uLong written = expected;
    uLong read = (uLong)plane->cells.len;
    const int result =
        room == NULL ? Z_MEM_ERROR : uncompress2(room, &written, plane->cells.data, &read);
    if (result == Z_MEM_ERROR) {
        return error_no_memory(error);
    }
    if (result != Z_OK || written != expected || read != plane->cells.len) {
        return fail_cells(plane, error);
    }
    buffer_advance(cells, written);
    return FOG_OK;
}

static size_t copy_numbers(uint32_t *to, const uint32_t *from, size_t count)
{
    if (to != NULL && count > 0) {
        memcpy(to, from, count * sizeof *to);
    }
    return count;
}

enum fog_status plane_decode(const Fog__Plane *plane, const struct geometry *geometry,
                             struct tiles *tiles, struct fog_error *error)
{
    if (plane == NULL) {
        return FOG_OK;
    }
    enum fog_status status = check_tile_count(plane->n_tiles, error);
    if (status == FOG_OK) {
        status = inflate_cells(plane, &tiles->cells, error);
    }
    if (status != FOG_OK) {
        return status;
    }
    if (!ARRAY_RESERVE(&tiles->numbers, plane->n_tiles) ||
        !ARRAY_RESERVE(&tiles->clear_runs, plane->n_clear_runs)) {
        return error_no_memory(error);
    }
    tiles->numbers.count = copy_numbers(tiles->numbers.items, plane->tiles, plane->n_tiles);
    tiles->clear_runs.count =
        copy_numbers(tiles->clear_runs.items, plane->clear_runs, plane->n_clear_runs);
    return tiles_check(tiles, geometry, error);
}
