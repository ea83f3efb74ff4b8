/*
 * Redis doing the same reveal: one EVALSHA a position, which sweeps a soft disc and counts the
 * coverage that XP is paid from. The caller supplies the trail, and no award is written.
 *
 * A map is cut into strips, one string each, so that a stroke reads and writes one short range of
 * each strip that it touches. They hold 255 - fog, so that what Redis pads with is unexplored.
 */
#include <err.h>
#include <stdlib.h>

#include "bench/redis.h"
#include "grid/grid.h"

enum {
    STRIP_CELLS = 32,
    /* One long sweep leaves the clear ground behind a walker that the script can skip. */
    WARM_UP_WALK_STEPS = 50,
    MOST_STEPS = 1 + 4,
};

static const char script[] =
    "local floor, ceil, sqrt, min, max = math.floor, math.ceil, math.sqrt, math.min, math.max\n"
    "local byte, char = string.byte, string.char\n"
    "local ax, az, bx, bz, r = ARGV[1] + 0, ARGV[2] + 0, ARGV[3] + 0, ARGV[4] + 0, ARGV[5] + 0\n"
    "local cell, last, wide = ARGV[6] + 0, ARGV[7] - 1, ARGV[8] + 0\n"
    "local length = sqrt((bx - ax) ^ 2 + (bz - az) ^ 2)\n"
    "local ux, uz = 1, 0\n"
    "if length >= 0.0001 then ux, uz = (bx - ax) / length, (bz - az) / length end\n"
    "local solid = r * 0.65\n"
    "local scale, r2, solid2 = 255 / (r - solid), r * r, solid * solid\n"
    "local x0, x1, z0, z1 = min(ax, bx), max(ax, bx), min(az, bz), max(az, bz)\n"
    "local j0, j1 = max(0, ceil((z0 - r) / cell - 0.5)), min(last, floor((z1 + r) / cell - 0.5))\n"
    "local i0, i1 = max(0, ceil((x0 - r) / cell - 0.5)), min(last, floor((x1 + r) / cell - 0.5))\n"
    "local gained, size = 0, (j1 - j0 + 1) * wide\n"
    "for strip = floor(i0 / wide), floor(i1 / wide) do\n"
    "  local key, left = KEYS[1] .. ':' .. strip, strip * wide\n"
    "  local right, before = min(i1, left + wide - 1), gained\n"
    "  local old = redis.call('GETRANGE', key, j0 * wide, j0 * wide + size - 1)\n"
    "  if #old < size then old = old .. string.rep('\\0', size - #old) end\n"
    "  local cells = {byte(old, 1, size)}\n"
    "  for j = j0, j1 do\n"
    "    local z = (j + 0.5) * cell\n"
    "    local off = z < z0 and z0 - z or z > z1 and z - z1 or 0\n"
    "    local half = off < r and (r2 - off * off) ^ 0.5 or 0\n"
    "    local from, to = (x0 - half) / cell + 0.5, (x1 + half) / cell - 0.5\n"
    "    from, to = from - from % 1, to - to % 1\n"
    "    local row, pz = (j - j0) * wide - left + 1, z - az\n"
    "    for i = from > left and from or left, to < right and to or right do\n"
    "      local was = cells[row + i]\n"
    "      if was < 255 then\n"
    "        local px = (i + 0.5) * cell - ax\n"
    "        local along, across = px * ux + pz * uz, px * uz - pz * ux\n"
    "        local past = along < 0 and along or along > length and along - length or 0\n"
    "        local d2 = past * past + across * across\n"
    "        if d2 < r2 then\n"
    "          local now = 255\n"
    "          if d2 > solid2 then\n"
    "            now = 255.5 - (d2 ^ 0.5 - solid) * scale\n"
    "            now = now - now % 1\n"
    "          end\n"
    "          if now > was then cells[row + i], gained = now, gained + now - was end\n"
    "        end\n"
    "      end\n"
    "    end\n"
    "  end\n"
    "  if gained > before then redis.call('SETRANGE', key, j0 * wide, char(unpack(cells))) end\n"
    "end\n"
    "return redis.call('INCRBY', KEYS[1], gained)\n";

static void plan_strokes(struct walk *walk, size_t character, int radius, struct stroke *strokes,
                         size_t steps)
{
    struct walk_position from = walk_step(walk, character);
    for (int i = 1; i < WARM_UP_WALK_STEPS; i++) {
        walk_step(walk, character);
    }
    for (size_t step = 0; step < steps; step++) {
        const struct walk_position to = walk_step(walk, character);
        strokes[step] = (struct stroke){from.x, from.z, to.x, to.z, (float)radius};
        from = to;
    }
}

static void append_command(struct buffer *batch, const struct geometry *geometry, const char *hash,
                           int character, const struct stroke *stroke)
{
    char *command;
    const int size =
        redisFormatCommand(&command, "EVALSHA %s 1 %d %.9g %.9g %.9g %.9g %g %g %u %d", hash,
                           character, stroke->from_x, stroke->from_z, stroke->to_x, stroke->to_z,
                           stroke->radius, geometry->cell_size, geometry->cells_x, STRIP_CELLS);
    if (size > 0) {
        buffer_append(batch, command, (size_t)size);
        redisFreeCommand(command);
    }
    if (size <= 0 || batch->failed) {
        errx(EXIT_FAILURE, "out of memory");
    }
}

static void check_strip(redisContext *redis, const struct geometry *geometry,
                        const struct grid *grid, int character, uint32_t strip,
                        struct agreement *agreement)
{
    redisReply *bytes = redis_expect(
        redis, redisCommand(redis, "GETRANGE %d:%u 0 -1", character, strip), REDIS_REPLY_STRING);
    for (uint32_t at = 0; at < STRIP_CELLS * geometry->cells_z; at++) {
        const struct cell cell = {strip * STRIP_CELLS + at % STRIP_CELLS, at / STRIP_CELLS};
        const int ours = cell.x < geometry->cells_x ? grid_cell(grid, cell) : UINT8_MAX;
        const int theirs = UINT8_MAX - (at < bytes->len ? (uint8_t)bytes->str[at] : 0);
        if (abs(ours - theirs) > 1) {
            errx(EXIT_FAILURE, "Lua gives character %d a fog of %d in cell %u, %u, and the grid %d",
                 character, theirs, cell.x, cell.z, ours);
        }
        agreement->revealed_cells += ours < UINT8_MAX || theirs < UINT8_MAX;
        agreement->cells_off_by_one += ours != theirs;
    }
    freeReplyObject(bytes);
}

static void check_map(redisContext *redis, const struct geometry *geometry, int character,
                      const struct stroke *strokes, size_t steps, struct agreement *agreement)
{
    struct grid *grid = bench_need(grid_create(geometry));
    for (size_t step = 0; step < steps; step++) {
        uint64_t gained;
        if (grid_reveal(grid, kernel_available(0), &strokes[step], step + 1, &gained) != FOG_OK) {
            errx(EXIT_FAILURE, "out of memory");
        }
    }
    for (uint32_t strip = 0; strip * STRIP_CELLS < geometry->cells_x; strip++) {
        check_strip(redis, geometry, grid, character, strip, agreement);
    }
    grid_destroy(grid);
}

double redis_measure_lua(const struct bench *bench, int radius, struct agreement *agreement)
{
    struct redis server = redis_start(bench);
    redisContext *redis = server.connection;
    redisReply *hash =
        redis_expect(redis, redisCommand(redis, "SCRIPT LOAD %s", script), REDIS_REPLY_STRING);

    const size_t steps = 1 + bench_length(bench, MOST_STEPS - 1);
    struct stroke(*strokes)[MOST_STEPS] = bench_need(calloc(BENCH_CHARACTERS, sizeof *strokes));
    struct buffer batches[MOST_STEPS * REDIS_STEP_BATCHES] = {0};
    struct walk *walk = bench_walk(BENCH_CHARACTERS);
    for (size_t i = 0; i < BENCH_CHARACTERS; i++) {
        plan_strokes(walk, i, radius, strokes[i], steps);
        for (size_t step = 0; step < steps; step++) {
            append_command(&batches[step * REDIS_STEP_BATCHES + i / REDIS_BATCH_COMMANDS],
                           &bench->geometry, hash->str, (int)i, &strokes[i][step]);
        }
    }
    walk_destroy(walk);
    freeReplyObject(hash);
    const double rate = redis_time(redis, batches, 1, steps, REDIS_REPLY_INTEGER);

    *agreement = (struct agreement){0};
    for (int i = 0; i < BENCH_CHARACTERS; i += REDIS_CHECKED_EVERY) {
        check_map(redis, &bench->geometry, i, strokes[i], steps, agreement);
    }
    free(strokes);
    redis_discard(&server);
    return rate;
}
