#include "bench/redis.h"

#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

redisReply *redis_expect(const redisContext *redis, redisReply *reply, int type)
{
    if (reply == NULL || reply->type != type) {
        errx(EXIT_FAILURE, "Redis failed: %s",
             reply != NULL && reply->str != NULL ? reply->str : redis->errstr);
    }
    return reply;
}

/* Keeps one batch ahead of the replies, and returns once it has them all. */
static void pipeline(redisContext *redis, const struct buffer *batches, size_t count,
                     int reply_type)
{
    for (size_t i = 0; i <= count; i++) {
        if (i < count &&
            write(redis->fd, batches[i].data, batches[i].size) != (ssize_t)batches[i].size) {
            err(EXIT_FAILURE, "cannot write to Redis");
        }
        for (size_t replies = 0; i > 0 && replies < REDIS_BATCH_COMMANDS; replies++) {
            void *reply = NULL;
            redisGetReply(redis, &reply);
            freeReplyObject(redis_expect(redis, reply, reply_type));
        }
    }
}

double redis_time(redisContext *redis, struct buffer *batches, size_t warm_up_steps, size_t steps,
                  int reply_type)
{
    const size_t warm = warm_up_steps * REDIS_STEP_BATCHES;
    const size_t count = steps * REDIS_STEP_BATCHES;
    pipeline(redis, batches, warm, reply_type);
    const double start = bench_seconds(CLOCK_MONOTONIC);
    pipeline(redis, batches + warm, count - warm, reply_type);
    const double seconds = bench_seconds(CLOCK_MONOTONIC) - start;
    for (size_t i = 0; i < count; i++) {
        buffer_free(&batches[i]);
    }
    return (double)(count - warm) * REDIS_BATCH_COMMANDS / seconds;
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

struct redis redis_start(const struct bench *bench)
{
    struct redis redis;
    snprintf(redis.folder, sizeof redis.folder, "%s/redis.XXXXXX", bench->scratch);
    if (mkdtemp(redis.folder) == NULL) {
        err(EXIT_FAILURE, "cannot make a folder in %s", bench->scratch);
    }
    const int port = free_port();
    char port_text[16];
    snprintf(port_text, sizeof port_text, "%d", port);
    redis.child =
        child_serve(COMMAND("redis-server", "--bind", "127.0.0.1", "--port", port_text, "--dir",
                            redis.folder, "--appendonly", "yes", "--appendfsync", "everysec",
                            "--save", "", "--auto-aof-rewrite-percentage", "0"),
                    "Ready to accept connections");
    redis.connection = bench_need(redisConnect("127.0.0.1", port));
    return redis;
}

void redis_discard(struct redis *redis)
{
    redisFree(redis->connection);
    child_kill(redis->child);
    child_run(COMMAND("rm", "-r", "--", redis->folder));
}
