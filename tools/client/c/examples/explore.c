/*
 * A game server in miniature. It walks character 1 round a circle in the scene "demo", prints the
 * awards that this earns, and draws the verified map.
 *
 *     FOG_TOKEN=$(fogctl token --role source) explore 127.0.0.1:7460
 */
#include <fog.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char scene[] = "demo";

enum {
    CHARACTER = 1,
    STEPS = 600,
    STEP_MS = 200,
    PATIENCE_MS = 10000,
};

static enum fog_status walk(struct fog_client *client, struct fog_error *error)
{
    const int64_t start_ms = (int64_t)time(NULL) * 1000 - STEPS * STEP_MS;
    enum fog_status status = FOG_OK;
    for (int step = 0; step <= STEPS && status == FOG_OK; step++) {
        const float angle = 6.2832F * (float)step / STEPS;
        const struct fog_sample sample = {
            .character = CHARACTER,
            .time_ms = start_ms + step * STEP_MS,
            .x = 100 * cosf(angle),
            .z = 100 * sinf(angle),
        };
        status = fog_report(client, scene, 0, &sample, 1, error);
    }
    return status;
}

static void draw(const struct fog_map *map)
{
    for (int z = 130; z >= -130; z -= 13) {
        for (int x = -130; x <= 130; x += 6) {
            putchar(fog_map_is_discovered(map, (float)x, (float)z) ? '#' : '.');
        }
        putchar('\n');
    }
    const struct fog_map_info *info = fog_map_get_info(map);
    printf("%.1f%% explored, %" PRId64 " XP\n", 100 * info->explored_fraction, info->xp);
}

/* A game would poll with a timeout of 0, once a frame. */
static enum fog_status watch(struct fog_client *client, struct fog_socket *socket,
                             struct fog_error *error)
{
    const struct fog_map_options wanted = {
        .size = sizeof wanted, .character = CHARACTER, .scene = scene};
    struct fog_map *map;
    enum fog_status status = fog_subscribe(client, &wanted, &map, error);
    if (status == FOG_OK) {
        status = fog_follow(client, NULL, error);
    }
    bool is_caught_up = false;
    while (status == FOG_OK && !(is_caught_up && fog_map_get_info(map)->is_loaded)) {
        status = fog_socket_poll(socket, -1, error);
        for (const struct fog_event *event; (event = fog_next_event(client)) != NULL;) {
            if (event->type == FOG_EVENT_AWARD && event->award->character == CHARACTER) {
                printf("award %s: %" PRId64 " XP\n", event->award->id, event->award->xp);
            } else if (event->status != FOG_OK && event->type != FOG_EVENT_DISCONNECTED) {
                snprintf(error->message, sizeof error->message, "%s", event->message);
                return event->status;
            }
            is_caught_up |= event->type == FOG_EVENT_CAUGHT_UP;
        }
    }
    if (status == FOG_OK) {
        draw(map);
    }
    return status;
}

int main(int argc, char **argv)
{
    const struct fog_options options = {
        .size = sizeof options,
        .token = getenv("FOG_TOKEN"),
        .stream = "explore-example",
        .flags = FOG_FAIL_FAST,
    };
    struct fog_error error;
    struct fog_client *client = NULL;
    struct fog_socket *socket = NULL;
    const bool succeeded =
        fog_client_create(&options, &client, &error) == FOG_OK &&
        fog_socket_open(client, argc > 1 ? argv[1] : "127.0.0.1:7460", &socket, &error) == FOG_OK &&
        walk(client, &error) == FOG_OK && fog_socket_flush(socket, PATIENCE_MS, &error) == FOG_OK &&
        watch(client, socket, &error) == FOG_OK;
    if (!succeeded) {
        fprintf(stderr, "explore: %s\n", error.message);
    }
    fog_socket_close(socket);
    fog_client_destroy(client);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
