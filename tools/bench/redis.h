/*
 * Redis at its best. The commands are built beforehand and the pipeline never drains. It answers
 * before its log is flushed, and neither takes snapshots nor rewrites that log.
 */
#ifndef FOG_BENCH_REDIS_H
#define FOG_BENCH_REDIS_H

#include <hiredis/hiredis.h>
#include <limits.h>

#include "base/buffer.h"
#include "bench/child.h"

/* The two rivals. Each gives the positions a second that Redis acknowledges, and checks its maps.
 */
double redis_measure_bitfield(const struct bench *bench, int radius);

/* With our grid. Cells may differ by 1, since Lua computes in doubles. */
struct agreement {
    uint64_t revealed_cells;
    uint64_t cells_off_by_one;
};
double redis_measure_lua(const struct bench *bench, int radius, struct agreement *agreement);

enum {
    REDIS_BATCH_COMMANDS = 1000,
    REDIS_STEP_BATCHES = BENCH_CHARACTERS / REDIS_BATCH_COMMANDS,
    REDIS_CHECKED_EVERY = 97, /* Of the characters. */
};

struct redis {
    struct child child;
    redisContext *connection;
    char folder[PATH_MAX];
};

struct redis redis_start(const struct bench *bench);
void redis_discard(struct redis *redis);

/* Ends the program unless the reply is of this type. */
redisReply *redis_expect(const redisContext *redis, redisReply *reply, int type);

/* Sends the batches of all `steps`, and frees them. Returns commands a second after the warm-up. */
double redis_time(redisContext *redis, struct buffer *batches, size_t warm_up_steps, size_t steps,
                  int reply_type);

#endif
