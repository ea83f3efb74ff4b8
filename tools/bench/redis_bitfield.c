/*
 * The plain alternative to fogd: a bitmap for each character in Redis, and one BITFIELD command for
 * each position, which sets each row of a disc with one field. The keys exist before the clock
 * starts.
 */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "bench/redis.h"

enum {
    WARM_UP_STEPS = 2,
    MOST_STEPS = WARM_UP_STEPS + 20,
    MOST_ROWS = 63, /* Also the widest unsigned field. */
};

static bool is_in_disc(struct walk_position centre, int radius, int x, int z)
{
    const double dx = (x + 0.5) * BENCH_CELL_METRES - centre.x;
    const double dz = (z + 0.5) * BENCH_CELL_METRES - centre.z;
    return dx * dx + dz * dz <= radius * radius;
}

static void append_argument(struct buffer *buffer, const char *prefix, uint64_t number)
{
    char argument[32];
    char framed[48];
    const int size =
        snprintf(argument, sizeof argument, "%s%llu", prefix, (unsigned long long)number);
    buffer_append(buffer, framed,
                  (size_t)snprintf(framed, sizeof framed, "$%d\r\n%s\r\n", size, argument));
}

static void append_command(struct buffer *batch, const struct geometry *geometry, size_t character,
                           struct walk_position centre, int radius)
{
    struct buffer fields = {0};
    int count = 0;
    const int low = MAX_OF(0, ((int)centre.z - radius) / BENCH_CELL_METRES);
    for (int z = low; z < MIN_OF(low + MOST_ROWS, (int)geometry->cells_z); z++) {
        const double dz = (z + 0.5) * BENCH_CELL_METRES - centre.z;
        const double half_width = sqrt(fmax(0, radius * radius - dz * dz));
        const double first = fmax(0, ceil((centre.x - half_width) / BENCH_CELL_METRES - 0.5));
        const double last =
            fmin(geometry->cells_x - 1, floor((centre.x + half_width) / BENCH_CELL_METRES - 0.5));
        if (fabs(dz) <= radius && first <= last) {
            const uint64_t width = (uint64_t)(last - first) + 1;
            buffer_append(&fields, "$3\r\nSET\r\n", 9);
            append_argument(&fields, "u", width);
            append_argument(&fields, "", (uint64_t)z * geometry->cells_x + (uint64_t)first);
            append_argument(&fields, "", (UINT64_C(1) << width) - 1);
            count++;
        }
    }
    char head[48];
    buffer_append(batch, head,
                  (size_t)snprintf(head, sizeof head, "*%d\r\n$8\r\nBITFIELD\r\n", 2 + 4 * count));
    append_argument(batch, "", character);
    buffer_append(batch, fields.data, fields.size);
    batch->failed |= fields.failed;
    buffer_free(&fields);
}

static void build_batches(struct buffer *batches, const struct geometry *geometry, int radius,
                          size_t steps)
{
    struct walk *walk = bench_walk(BENCH_CHARACTERS);
    for (size_t i = 0; i < steps * BENCH_CHARACTERS; i++) {
        const size_t character = i % BENCH_CHARACTERS;
        struct buffer *batch = &batches[i / REDIS_BATCH_COMMANDS];
        append_command(batch, geometry, character, walk_step(walk, character), radius);
        if (batch->failed) {
            errx(EXIT_FAILURE, "out of memory");
        }
    }
    walk_destroy(walk);
}

/* Tests each cell against each disc, so it shares no arithmetic with the commands. */
static void check_bitmap(redisContext *redis, const struct geometry *geometry, struct walk *walk,
                         int character, int radius, size_t steps)
{
    struct walk_position path[MOST_STEPS];
    for (size_t step = 0; step < steps; step++) {
        path[step] = walk_step(walk, (size_t)character);
    }
    redisReply *bitmap =
        redis_expect(redis, redisCommand(redis, "GET %d", character), REDIS_REPLY_STRING);
    for (uint32_t bit = 0; bit < geometry->cells_x * geometry->cells_z; bit++) {
        bool expected = false;
        for (size_t step = 0; step < steps; step++) {
            expected |= is_in_disc(path[step], radius, (int)(bit % geometry->cells_x),
                                   (int)(bit / geometry->cells_x));
        }
        if (expected !=
            (bit / 8 < bitmap->len && (bitmap->str[bit / 8] & (0x80 >> bit % 8)) != 0)) {
            errx(EXIT_FAILURE, "Redis has bit %u of character %d wrong", bit, character);
        }
    }
    freeReplyObject(bitmap);
}

double redis_measure_bitfield(const struct bench *bench, int radius)
{
    const size_t steps = WARM_UP_STEPS + bench_length(bench, MOST_STEPS - WARM_UP_STEPS);
    struct buffer batches[MOST_STEPS * REDIS_STEP_BATCHES] = {0};
    build_batches(batches, &bench->geometry, radius, steps);
    struct redis server = redis_start(bench);
    redisContext *redis = server.connection;

    /* Whole bitmaps, so that none has to grow while it is timed. */
    const uint32_t last_bit = bench->geometry.cells_x * bench->geometry.cells_z - 1;
    for (int character = 0; character < BENCH_CHARACTERS; character++) {
        freeReplyObject(redis_expect(redis,
                                     redisCommand(redis, "SETBIT %d %u 0", character, last_bit),
                                     REDIS_REPLY_INTEGER));
    }
    const double rate = redis_time(redis, batches, WARM_UP_STEPS, steps, REDIS_REPLY_ARRAY);

    struct walk *walk = bench_walk(BENCH_CHARACTERS);
    for (int character = 0; character < BENCH_CHARACTERS; character += REDIS_CHECKED_EVERY) {
        check_bitmap(redis, &bench->geometry, walk, character, radius, steps);
    }
    walk_destroy(walk);
    redis_discard(&server);
    return rate;
}
