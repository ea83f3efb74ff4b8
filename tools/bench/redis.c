/*
 * The plain alternative to fogd: a bitmap for each character in Redis, and one BITFIELD command for
 * each position, which sets each row of a disc with one field.
 *
 * Redis gets its best case. The commands are built beforehand, the pipeline never drains, the keys
 * exist before the clock starts, and it neither snapshots nor rewrites its log.
 */
#include <arpa/inet.h>
#include <err.h>
#include <hiredis/hiredis.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/buffer.h"
#include "bench/child.h"

enum {
    WARM_UP_STEPS = 2,
    STEPS = WARM_UP_STEPS + 25,
    BATCH_COMMANDS = 1000,
    STEP_BATCHES = BENCH_CHARACTERS / BATCH_COMMANDS,
    BATCHES = STEPS * STEP_BATCHES,
    CHECKED_EVERY = 97,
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

static void build_batches(struct buffer *batches, const struct geometry *geometry, int radius)
{
    struct walk *walk = bench_walk(BENCH_CHARACTERS);
    for (size_t i = 0; i < (size_t)STEPS * BENCH_CHARACTERS; i++) {
        const size_t character = i % BENCH_CHARACTERS;
        struct buffer *batch = &batches[i / BATCH_COMMANDS];
        append_command(batch, geometry, character, walk_step(walk, character), radius);
        if (batch->failed) {
            errx(EXIT_FAILURE, "out of memory");
        }
    }
    walk_destroy(walk);
}

static redisReply *expect(const redisContext *redis, redisReply *reply, int type)
{
    if (reply == NULL || reply->type != type) {
        errx(EXIT_FAILURE, "Redis failed: %s",
             reply != NULL && reply->str != NULL ? reply->str : redis->errstr);
    }
    return reply;
}

/* Keeps one batch ahead of the replies, and returns once it has them all. */
static void pipeline(redisContext *redis, const struct buffer *batches, size_t count)
{
    for (size_t i = 0; i <= count; i++) {
        if (i < count &&
            write(redis->fd, batches[i].data, batches[i].size) != (ssize_t)batches[i].size) {
            err(EXIT_FAILURE, "cannot write to Redis");
        }
        for (size_t replies = 0; i > 0 && replies < BATCH_COMMANDS; replies++) {
            void *reply = NULL;
            redisGetReply(redis, &reply);
            freeReplyObject(expect(redis, reply, REDIS_REPLY_ARRAY));
        }
    }
}

/* Tests each cell against each disc, so it shares no arithmetic with the commands. */
static void check_bitmap(redisContext *redis, const struct geometry *geometry, struct walk *walk,
                         int character, int radius)
{
    struct walk_position path[STEPS];
    for (size_t step = 0; step < STEPS; step++) {
        path[step] = walk_step(walk, (size_t)character);
    }
    redisReply *bitmap =
        expect(redis, redisCommand(redis, "GET %d", character), REDIS_REPLY_STRING);
    for (uint32_t bit = 0; bit < geometry->cells_x * geometry->cells_z; bit++) {
        bool expected = false;
        for (size_t step = 0; step < STEPS; step++) {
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

/* Redis takes port 0 to mean no TCP at all, so one has to be found for it. */
static int free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    if (probe < 0 || bind(probe, (struct sockaddr *)&address, size) != 0 ||
        getsockname(probe, (struct sockaddr *)&address, &size) != 0) {
        err(EXIT_FAILURE, "cannot find a free port");
    }
    close(probe);
    return ntohs(address.sin_port);
}

static struct child start_redis(const struct bench *bench, int port, int radius)
{
    char port_text[16];
    char log_name[32];
    snprintf(port_text, sizeof port_text, "%d", port);
    snprintf(log_name, sizeof log_name, "redis-%d.aof", radius);
    return child_serve(COMMAND("redis-server", "--bind", "127.0.0.1", "--port", port_text, "--dir",
                               bench->scratch, "--appendonly", "yes", "--appendfsync", "everysec",
                               "--appendfilename", log_name, "--save", "",
                               "--auto-aof-rewrite-percentage", "0"),
                       "Ready to accept connections");
}

double redis_measure(const struct bench *bench, int radius)
{
    struct buffer batches[BATCHES] = {0};
    build_batches(batches, &bench->geometry, radius);
    const int port = free_port();
    const struct child server = start_redis(bench, port, radius);
    redisContext *redis = bench_need(redisConnect("127.0.0.1", port));

    /* Whole bitmaps, so that none has to grow while it is timed. */
    const uint32_t last_bit = bench->geometry.cells_x * bench->geometry.cells_z - 1;
    for (int character = 0; character < BENCH_CHARACTERS; character++) {
        freeReplyObject(expect(redis, redisCommand(redis, "SETBIT %d %u 0", character, last_bit),
                               REDIS_REPLY_INTEGER));
    }
    const size_t warm = (size_t)WARM_UP_STEPS * STEP_BATCHES;
    pipeline(redis, batches, warm);
    const double start = bench_seconds(CLOCK_MONOTONIC);
    pipeline(redis, batches + warm, BATCHES - warm);
    const double seconds = bench_seconds(CLOCK_MONOTONIC) - start;

    struct walk *walk = bench_walk(BENCH_CHARACTERS);
    for (int character = 0; character < BENCH_CHARACTERS; character += CHECKED_EVERY) {
        check_bitmap(redis, &bench->geometry, walk, character, radius);
    }
    walk_destroy(walk);
    redisFree(redis);
    child_stop(server);
    for (size_t i = 0; i < BATCHES; i++) {
        buffer_free(&batches[i]);
    }
    return (double)(BATCHES - warm) * BATCH_COMMANDS / seconds;
}
