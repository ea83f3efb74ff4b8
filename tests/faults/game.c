#include "faults/game.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "faults/trial.h"

enum {
    MOST_TURNS = 30000,
    TURN_MS = 2,
};

/* A call that finds no memory must have done nothing, so it is made again. */
#define INSIST(call)                                                                               \
    do {                                                                                           \
        struct fog_error error;                                                                    \
        const enum fog_status status = (call);                                                     \
        REQUIRE_OK(status == FOG_NO_MEMORY ? (call) : status);                                     \
    } while (0)

static uint64_t hash(const void *bytes, size_t size)
{
    uint64_t value;
    crypto_shorthash((uint8_t *)&value, bytes, size, (const uint8_t[crypto_shorthash_KEYBYTES]){0});
    return value;
}

static void open_line(struct game *game, int which, const char *stream)
{
    const struct fog_options options = {sizeof options, .stream = stream, .flags = FOG_NO_THINNING};
    INSIST(fog_client_create(&options, &game->lines[which].client, &error));
}

static void close_line(struct game *game, int which)
{
    game->carrier->hang_up(&game->lines[which]);
    fog_client_destroy(game->lines[which].client);
    game->lines[which].client = NULL;
}

static void seat_audience(struct game *game, size_t maps)
{
    close_line(game, AUDIENCE);
    open_line(game, AUDIENCE, NULL);
    game->audience++;
    game->wanted_maps = maps;
    memset((void *)game->maps, 0, sizeof game->maps);
    game->view = NULL;
    game->follows = game->has_caught_up = false;
}

/* Asks for whatever it lacks, at first or because the daemon has ended it. */
static void attend(struct game *game)
{
    struct fog_client *client = game->lines[AUDIENCE].client;
    for (size_t i = 0; i < game->wanted_maps; i++) {
        const struct fog_map_options options = {sizeof options, (int64_t)i + 1, .scene = "keep"};
        if (game->maps[i] == NULL) {
            INSIST(fog_subscribe(client, &options, &game->maps[i], &error));
        }
    }
    const struct fog_view_options options = {sizeof options, "keep", GAME_FIRST_MEMBER,
                                             .flags = FOG_WITH_EFFECTS};
    if (game->view == NULL) {
        INSIST(fog_watch(client, &options, &game->view, &error));
    }
    if (!game->follows) {
        INSIST(fog_follow(client, "", &error));
        game->follows = true;
    }
}

struct game *game_create(struct carrier *carrier, uint64_t skipped)
{
    struct game *game = calloc(1, sizeof *game);
    REQUIRE(game != NULL, "no memory for a game");
    game->carrier = carrier;
    game->skipped = skipped;
    open_line(game, SOURCE, "zone");
    seat_audience(game, GAME_WATCHED);
    return game;
}

void game_destroy(struct game *game)
{
    close_line(game, SOURCE);
    close_line(game, AUDIENCE);
    free(game);
}

void game_recall(struct game *game, const struct game *other, size_t moment)
{
    for (size_t i = 0; i < other->claim_count && other->claims[i].moment <= moment; i++) {
        const struct claim *claim = &other->claims[i];
        REQUIRE(claim->kind != CLAIM_ACK || claim->key[0] <= game->skipped,
                "report %" PRIu64 " was acknowledged, but only %" PRIu64 " are stored",
                claim->key[0], game->skipped);
        game->claims[game->claim_count] = *claim;
        game->claims[game->claim_count++].audience = 0;
    }
}

static void hear(struct game *game, struct claim claim)
{
    claim.audience = game->audience;
    for (struct claim *old = game->claims + game->claim_count; old-- > game->claims;) {
        if (old->kind != claim.kind || old->key[0] != claim.key[0]) {
            continue;
        }
        REQUIRE(old->key[1] == claim.key[1] ? old->key[2] <= claim.key[2]
                                            : old->key[1] < claim.key[1],
                "the map of character %" PRIu64 " went back", claim.key[0]);
        if (old->key[1] != claim.key[1] || old->key[2] != claim.key[2]) {
            break;
        }
        REQUIRE(old->content == claim.content, "%s came again with other content",
                claim.kind == CLAIM_AWARD ? "an award" : "a map's version");
        old->audience = game->audience;
        return;
    }
    REQUIRE(game->claim_count < MOST_CLAIMS, "too much was said");
    claim.moment = game->read_moment ? game->read_moment() : 0;
    game->claims[game->claim_count++] = claim;
}

static void hear_award(struct game *game, const struct fog_award *award)
{
    char text[512];
    const int size = snprintf(text, sizeof text,
                              "%s %s %s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %a %a",
                              award->id, award->kind, award->subject, award->character, award->xp,
                              award->total_xp, award->time_ms, award->x, award->z);
    hear(game, (struct claim){CLAIM_AWARD,
                              {hash(award->id, strlen(award->id))},
                              .content = hash(text, (size_t)size)});
}

static uint64_t hash_cells(const struct fog_map *map)
{
    static uint8_t cells[1 << 16];
    struct fog_error error;
    const struct fog_map_info *info = fog_map_get_info(map);
    const struct fog_rect all = {0, 0, info->cells_x, info->cells_z};
    REQUIRE_OK(fog_map_copy_cells(map, &all, cells, all.width, &error));
    return hash(cells, (size_t)all.width * all.depth);
}

/* A member's cells include its group's, which have versions of their own. */
static void hear_map(struct game *game, const struct fog_map *map)
{
    const struct fog_map_info *info = fog_map_get_info(map);
    const bool may_share =
        info->character >= GAME_FIRST_MEMBER && info->character <= GAME_LAST_MEMBER;
    if (info->is_loaded) {
        hear(game, (struct claim){CLAIM_VERSION,
                                  {(uint64_t)info->character, info->epoch, info->revision},
                                  .content = may_share ? info->walked_coverage : hash_cells(map)});
    }
}

static void take_event(struct game *game, struct fog_client *client, const struct fog_event *event)
{
    REQUIRE(event->status == FOG_OK || event->type == FOG_EVENT_DISCONNECTED ||
                (event->status == FOG_NO_MEMORY && event->type != FOG_EVENT_REFUSED &&
                 event->type != FOG_EVENT_ENDED),
            "event %d: %s", event->type, event->message);
    if (event->type == FOG_EVENT_AWARD) {
        hear_award(game, event->award);
    } else if (event->type == FOG_EVENT_SNAPSHOT) {
        hear_map(game, event->map);
    } else if (event->type == FOG_EVENT_CAUGHT_UP) {
        game->has_caught_up = true;
    } else if (event->type == FOG_EVENT_FOLLOW_ENDED) {
        game->follows = false;
    } else if (event->type == FOG_EVENT_VIEW_ENDED) {
        fog_unwatch(client, game->view);
        game->view = NULL;
    } else if (event->type == FOG_EVENT_MAP_ENDED) {
        for (size_t i = 0; i < GAME_CAST; i++) {
            game->maps[i] = game->maps[i] == event->map ? NULL : game->maps[i];
        }
        fog_unsubscribe(client, event->map);
    }
}

void game_turn(struct game *game)
{
    attend(game);
    for (struct line *line = game->lines; line < game->lines + LINE_COUNT; line++) {
        const int delay_ms = fog_tick(line->client, line->now_ms += TURN_MS);
        const struct fog_client_info *info = fog_client_get_info(line->client);
        REQUIRE(info->state != FOG_ENDED, "a client has ended: %s", info->failure.message);
        if (info->state < FOG_GREETING) {
            game->carrier->hang_up(line);
            fog_tick(line->client, line->now_ms += info->state == FOG_WAITING ? delay_ms : 0);
        }
    }
    game->carrier->carry(game->carrier, game->lines);
    for (struct line *line = game->lines; line < game->lines + LINE_COUNT; line++) {
        for (const struct fog_event *event; (event = fog_next_event(line->client)) != NULL;) {
            take_event(game, line->client, event);
        }
    }
    const uint64_t acknowledged =
        game->skipped + fog_client_get_info(game->lines[SOURCE].client)->acknowledged;
    if (acknowledged > game->acknowledged) {
        hear(game, (struct claim){CLAIM_ACK, .key = {game->acknowledged = acknowledged}});
    }
}

void game_queue(struct game *game, uint64_t last)
{
    struct fog_client *client = game->lines[SOURCE].client;
    for (uint64_t next;
         (next = game->skipped + fog_client_get_info(client)->reported + 1) <= last;) {
        INSIST(game_script(client, next, &error));
    }
}

void game_play(struct game *game, uint64_t last, uint64_t stride)
{
    while (game->acknowledged < last) {
        const uint64_t goal = MIN_OF(MAX_OF(game->acknowledged, game->skipped) + stride, last);
        game_queue(game, goal);
        for (int turns = 0; game->acknowledged < goal; turns++) {
            REQUIRE(turns < MOST_TURNS, "report %" PRIu64 " is never acknowledged", goal);
            game_turn(game);
        }
    }
}

static bool has_heard_all(const struct game *game)
{
    bool has_all = game->has_caught_up;
    for (size_t i = 0; i < GAME_CAST; i++) {
        has_all = has_all && game->maps[i] != NULL && fog_map_get_info(game->maps[i])->is_complete;
    }
    return has_all;
}

uint64_t game_audit(struct game *game)
{
    seat_audience(game, GAME_CAST);
    for (int turns = 0; !has_heard_all(game); turns++) {
        REQUIRE(turns < MOST_TURNS, "the ledger and the maps never come");
        game_turn(game);
    }
    uint64_t sum = 0;
    for (const struct claim *claim = game->claims; claim < game->claims + game->claim_count;
         claim++) {
        if (claim->kind == CLAIM_AWARD) {
            REQUIRE(claim->audience == game->audience, "an award has left the ledger");
            sum += claim->content;
        }
    }
    for (size_t i = 0; i < GAME_CAST; i++) {
        sum = 31 * sum + hash_cells(game->maps[i]) + (uint64_t)fog_map_get_info(game->maps[i])->xp;
    }
    seat_audience(game, GAME_WATCHED);
    return sum;
}

size_t game_count(const struct game *game, unsigned kind)
{
    size_t count = 0;
    for (size_t i = 0; i < game->claim_count; i++) {
        count += game->claims[i].kind == kind;
    }
    return count;
}
