/*
 * A player in miniature, who reports its own positions. It walks character 1 east across the scene
 * "demo", tries to jump ahead, is put back, and watches its verified map grow.
 *
 *     FOG_TOKEN=... play wss://fog.example.com [CA_FILE]
 *
 * The token must let it report from (0, 0) at 7 m/s: client-c.md has the command.
 */
#include <fog.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    CHARACTER = 1,
    STEPS = 12,
    STEP_MS = 250,
    PATIENCE_MS = 10000,
};

struct game {
    struct fog_client *client;
    struct fog_socket *socket;
    struct fog_sample player;
    struct fog_error error;
};

static int64_t now_ms(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void handle(struct game *game, const struct fog_event *event)
{
    if (event->position != NULL) {
        printf("too far: put back to (%g, %g)\n", event->position->x, event->position->z);
        game->player.x = event->position->x;
        game->player.z = event->position->z;
    } else if (event->type == FOG_EVENT_SNAPSHOT) {
        const struct fog_map_info *info = fog_map_get_info(event->map);
        printf("%.4f%% explored, %" PRId64 " XP\n", 100 * info->explored_fraction, info->xp);
    } else if (event->status != FOG_OK && event->type != FOG_EVENT_ENDED) {
        fprintf(stderr, "play: %s\n", event->message);
    }
}

/* A game would poll with a timeout of 0, once a frame. */
static bool pass_time(struct game *game, int64_t until_ms)
{
    for (int64_t left_ms; (left_ms = until_ms - now_ms()) > 0;) {
        if (fog_socket_poll(game->socket, (int)left_ms, &game->error) != FOG_OK) {
            return false;
        }
        for (const struct fog_event *event; (event = fog_next_event(game->client)) != NULL;) {
            handle(game, event);
        }
    }
    return true;
}

static bool play(struct game *game)
{
    const struct fog_map_options wanted = {
        .size = sizeof wanted, .character = CHARACTER, .scene = "demo"};
    struct fog_map *map;
    bool is_well = fog_subscribe(game->client, &wanted, &map, &game->error) == FOG_OK;
    for (int step = 0; is_well && step < STEPS; step++) {
        game->player.time_ms = now_ms();
        is_well = fog_report(game->client, "demo", 0, &game->player, 1, &game->error) == FOG_OK &&
                  pass_time(game, game->player.time_ms + STEP_MS);
        game->player.x += step == STEPS / 2 ? 1000 : 1.5F;
    }
    /* The last step's refusal or snapshot may come during the flush, and is taken after it. */
    return is_well && fog_socket_flush(game->socket, PATIENCE_MS, &game->error) == FOG_OK &&
           pass_time(game, now_ms() + STEP_MS);
}

int main(int argc, char **argv)
{
    const struct fog_options options = {
        .size = sizeof options,
        .token = getenv("FOG_TOKEN"),
        .stream = "player",
        .flags = FOG_FAIL_FAST,
        .ca_file = argc > 2 ? argv[2] : NULL,
    };
    const char *url = argc > 1 ? argv[1] : "ws://127.0.0.1:7461";
    struct game game = {.player.character = CHARACTER};
    const bool succeeded = fog_client_create(&options, &game.client, &game.error) == FOG_OK &&
                           fog_socket_open(game.client, url, &game.socket, &game.error) == FOG_OK &&
                           play(&game);
    if (!succeeded) {
        fprintf(stderr, "play: %s\n", game.error.message);
    }
    fog_socket_close(game.socket);
    fog_client_destroy(game.client);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
