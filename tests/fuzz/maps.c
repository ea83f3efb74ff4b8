/* What designers draw: wall maps, height maps and masks. */
#include <arpa/inet.h>
#include <zlib.h>

#include "formats/height_file.h"
#include "formats/mask_file.h"
#include "formats/wall_file.h"
#include "fuzz/samples.h"
#include "fuzz/tape.h"
#include "grid/completion.h"
#include "sight/terrain.h"

enum {
    HEADER_BYTES = 13
};

static void put_chunk(struct buffer *png, const char *type, struct bytes data)
{
    buffer_append(png, &(uint32_t){htonl((uint32_t)data.size)}, 4);
    const size_t start = png->size;
    buffer_append(png, type, 4);
    buffer_append(png, data.data, data.size);
    const uLong check = crc32(0, png->data + start, (uInt)(png->size - start));
    buffer_append(png, &(uint32_t){htonl((uint32_t)check)}, 4);
}

/*
 * A mutated PNG would only ever fail libpng's checksums. So the input is a PNG's header, its
 * palette and transparency as a tape has them, and its rows, which are packed here.
 */
static const char *write_png(const char *name, struct bytes input)
{
    uint8_t header[HEADER_BYTES];
    for (size_t i = 0; i < sizeof header; i++) {
        header[i] = tape_byte(&input);
    }
    struct buffer png = {0};
    buffer_append(&png, "\x89PNG\r\n\x1a\n", 8);
    put_chunk(&png, "IHDR", (struct bytes){header, sizeof header});
    static const char *const optional[] = {"PLTE", "tRNS"};
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        const struct bytes data = tape_bytes(&input);
        if (data.size > 0) {
            put_chunk(&png, optional[i], data);
        }
    }
    uLongf size = compressBound(input.size);
    uint8_t *packed = malloc(size);
    MUST(packed != NULL && compress2(packed, &size, input.data, input.size, 0) == Z_OK);
    put_chunk(&png, "IDAT", (struct bytes){packed, size});
    put_chunk(&png, "IEND", text_bytes(""));
    const char *path = fuzz_write(name, buffer_bytes(&png));
    free(packed);
    buffer_free(&png);
    return path;
}

static void sow_pngs(const struct fuzz_target *target, fuzz_sower *sower)
{
    for (uint8_t bits = 4; bits <= 16; bits *= 2) {
        /* Grey, 3 by 2, with more black rows than any depth or interlacing needs. */
        uint8_t seed[128] = {[3] = 3, [7] = 2, [8] = bits, [12] = bits == 8};
        seed[HEADER_BYTES + 3] = 0xff;
        sower(target, (struct bytes){seed, sizeof seed});
    }
}

static const char *write_input(const struct fuzz_target *target, struct bytes input)
{
    return (target->sow == sow_pngs ? write_png : fuzz_write)(target->file, input);
}

static bool run_walls(const struct fuzz_target *target, struct bytes input)
{
    struct fog_error error;
    struct wall_map map;
    const struct wall_options options = {.keeps_picture = true};
    if (!fuzz_is_accepted(wall_file_read(write_input(target, input), &options, &map, &error),
                          &error)) {
        MUST(strstr(error.message, target->file) != NULL);
        return false;
    }
    MUST(map.width > 0 && map.depth > 0);
    for (size_t i = 0; i < map.shapes.count; i++) {
        MUST(map.shapes.items[i].first + map.shapes.items[i].count <= map.points.count);
    }
    const struct geometry geometry = sample_geometry(70, 30);
    struct layout *layout = layout_create();
    const struct wall_placement placement = {.scale = 2, .is_flipped = input.size % 2 == 1};
    const bool is_placed =
        fuzz_is_accepted(wall_map_place(&map, placement, &geometry, 0, layout, &error), &error);
    layout_release(layout);
    wall_map_free(&map);
    return is_placed;
}

static bool run_heights(const struct fuzz_target *target, struct bytes input)
{
    struct fog_error error;
    struct height_map map = {0};
    const bool is_accepted =
        fuzz_is_accepted(height_file_read(write_input(target, input), &map, &error), &error);
    if (is_accepted) {
        const struct geometry geometry = sample_geometry(5, 4);
        struct terrain *terrain = terrain_create(&geometry, 0, 100);
        height_map_sample(&map, input.size % 4 < 2, &geometry, terrain);
        free(terrain);
    }
    height_map_free(&map);
    return is_accepted;
}

static void sow_levels(const struct fuzz_target *target, fuzz_sower *sower)
{
    sower(target, text_bytes("aabbccddeeffgghhii"));
}

static bool run_mask(const struct fuzz_target *target, struct bytes input)
{
    struct fog_error error;
    struct mask *mask = NULL;
    const struct geometry geometry = sample_geometry(30, 20);
    const bool is_accepted = fuzz_is_accepted(
        mask_file_read(write_input(target, input), &geometry, NULL, &mask, &error), &error);
    MUST(is_accepted == (mask != NULL));
    mask_destroy(mask);
    return is_accepted;
}

const struct fuzz_target map_targets[] = {
    {"walls-movingai", run_walls, NULL, "walls.map"},
    {"walls-tmx", run_walls, NULL, "walls.tmx"},
    {"walls-tmj", run_walls, NULL, "walls.tmj"},
    {"walls-uvtt", run_walls, NULL, "walls.dd2vtt"},
    {"walls-png", run_walls, sow_pngs, "walls.png"},
    {"heights-png", run_heights, sow_pngs, "heights.png"},
    {"heights-raw", run_heights, sow_levels, "heights.raw"},
    {"mask", run_mask, sow_pngs, "mask.png"},
    {0},
};
