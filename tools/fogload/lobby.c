#include "fogload/lobby.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>

#include "fogload/crowd.h"
#include "fogload/office.h"

enum {
    IDS_A_RUN = 1000000,
    /* Under the daemon's default max_handshakes. One that falls behind slows the pace. */
    MOST_JOINING = 1000,
    FAR_PLACES_TRIED = 32,
};

/* Time lost beyond this is not made up, or slow handshakes would bring on more of them at once. */
static const double longest_rush_seconds = 0.04;

/* No update comes for a last sample that changed nothing, so only silence can end that wait. */
static const double last_update_seconds = 1;

/* A character that has walked the same path before would reveal nothing, and get no updates. */
static int64_t choose_first_id(const struct stage *stage)
{
    const int64_t given = stage->settings->first_character;
    return given > 0 ? given + (int64_t)stage->tally->characters
                     : (IDS_A_RUN + (int64_t)randombytes_random()) * IDS_A_RUN + 1;
}

static struct walk_position farthest_corner(const struct geometry *scene, struct walk_position from)
{
    return (struct walk_position){
        scene->min_x + scene->width * (from.x - scene->min_x < scene->width / 2 ? 0.99F : 0.01F),
        scene->min_z + scene->depth * (from.z - scene->min_z < scene->depth / 2 ? 0.99F : 0.01F),
    };
}

/* A token may not start in a wall, as a corner may be. */
static struct walk_position far_place(const struct target *target, struct walk_position from,
                                      struct random random)
{
    const struct ground *ground = &target->ground;
    if (ground->walls == NULL) {
        return farthest_corner(&target->scene, from);
    }
    struct walk_position far = from;
    for (int i = 0; i < FAR_PLACES_TRIED; i++) {
        const struct point at = ground_centre(ground, ground_pick(ground, &random));
        if (hypotf(at.x - from.x, at.z - from.z) > hypotf(far.x - from.x, far.z - from.z)) {
            far = (struct walk_position){at.x, at.z};
        }
    }
    return far;
}

/* One that a full budget would cover, but for the wall, and that none could go round. */
static bool find_crossing(struct lobby *lobby, struct random random)
{
    const struct ground *ground = &lobby->stage->target.ground;
    const double forgiven = FORGIVEN_LAG_MS / 1000.0;
    const double unheard = 2 / settings_walk_hz(lobby->stage->settings);
    struct crossing found;
    if (ground->walls == NULL ||
        !ground_find_crossing(ground, &random, WALK_METRES_PER_SECOND * forgiven,
                              WALK_METRES_PER_SECOND * (3 * forgiven + unheard), &found)) {
        return false;
    }
    lobby->crossing = found;
    return true;
}

static void cast_cheater(struct lobby *lobby, struct player *player, size_t turn)
{
    struct cheating *cheating = &player->cheating;
    cheating->way = (int)(turn % (size_t)lobby->cheat_ways);
    if (cheating->way == CHEAT_THROUGH_WALLS) {
        find_crossing(lobby, player->random);
        const struct crossing *crossing = &lobby->crossing;
        player->token.start = (struct walk_position){crossing->near.x, crossing->near.z};
        cheating->beyond_wall = (struct walk_position){crossing->far.x, crossing->far.z};
    }
    cheating->accepted = player->token.start;
    cheating->old_token.start =
        far_place(&lobby->stage->target, player->token.start, player->random);
    lobby->stage->tally->cheats[cheating->way].tried++;
}

static void cast(struct lobby *lobby, size_t index, uint64_t seed)
{
    struct stage *stage = lobby->stage;
    const size_t honest = (size_t)stage->settings->players;
    struct player *player = &lobby->players[index];
    *player = (struct player){
        .conduct = index < honest ? &honest_conduct : &cheating_conduct,
        .stage = stage,
        .walk = lobby->walk,
        .walker = index,
        .character = stage->tally->first_player + (int64_t)index,
        .token.start = walk_step(lobby->walk, index),
        .random = {seed},
    };
    if (index >= honest) {
        cast_cheater(lobby, player, index - honest);
    }
}

enum fog_status lobby_open(struct lobby *lobby, struct stage *stage, struct fog_error *error)
{
    const size_t count = settings_all_players(stage->settings);
    struct random seeds = {~(uint64_t)stage->settings->seed};
    lobby->stage = stage;
    lobby->walk = crowd_create_walk(stage->settings, &stage->target, count, random_next(&seeds));
    lobby->players = calloc(count, sizeof *lobby->players);
    if (lobby->walk == NULL || lobby->players == NULL) {
        return error_no_memory(error);
    }
    const bool has_crossing = stage->settings->cheaters > 0 && find_crossing(lobby, seeds);
    lobby->cheat_ways = has_crossing ? CHEAT_WAYS : CHEAT_THROUGH_WALLS;
    stage->tally->first_player = choose_first_id(stage);
    for (; lobby->count < count; lobby->count++) {
        cast(lobby, lobby->count, random_next(&seeds));
    }
    if (office_mint_tokens(stage, lobby->players, count, error) != FOG_OK ||
        office_read_suspects(stage, lobby->players, count, error) != FOG_OK) {
        return error->status;
    }
    for (struct player *player = lobby->players; player < lobby->players + count; player++) {
        player->listed_earlier = player->listed;
    }
    lobby->opened_at = lobby->admits_at = network_now();
    return FOG_OK;
}

void lobby_close(struct lobby *lobby)
{
    for (size_t i = 0; i < lobby->count; i++) {
        player_close(&lobby->players[i]);
    }
}

void lobby_free(struct lobby *lobby)
{
    free(lobby->players);
    walk_destroy(lobby->walk);
}

bool lobby_admit(struct lobby *lobby, double now)
{
    if (lobby->count == 0) {
        return true;
    }
    lobby->admits_at = fmax(lobby->admits_at, now - longest_rush_seconds);
    while (lobby->admitted < lobby->count && lobby->admits_at <= now &&
           lobby->admitted < lobby->settled + MOST_JOINING) {
        player_join(&lobby->players[lobby->admitted++]);
        lobby->admits_at += 1 / lobby->stage->settings->joins_per_second;
    }
    for (; lobby->settled < lobby->admitted; lobby->settled++) {
        struct player *player = &lobby->players[lobby->settled];
        if (player->state == PLAYER_JOINING) {
            if (now - player->joining_since < 2 * STAGE_PATIENCE_SECONDS) {
                break;
            }
            player_fault(player, FOG_UNAVAILABLE, "its map did not come", true);
        }
    }
    lobby->stage->tally->join_seconds = now - lobby->opened_at;
    return lobby->settled == lobby->count;
}

static bool is_done(const struct player *player, double now)
{
    const struct stage *stage = player->stage;
    if (player->state != PLAYER_STOPPED) {
        return player->state != PLAYER_PLAYING;
    }
    return player->line->info->queued == 0 &&
           (player->conduct != &honest_conduct || player->updates.covered == player->steps ||
            now - fmax(stage->updated_at, stage->progressed_at) > last_update_seconds);
}

bool lobby_is_done(const struct lobby *lobby, double now)
{
    /* Cheaters take longest. */
    for (size_t i = lobby->count; i > 0; i--) {
        if (!is_done(&lobby->players[i - 1], now)) {
            return false;
        }
    }
    return true;
}

static void count_leftovers(struct player *player)
{
    struct stage *stage = player->stage;
    if (player->conduct != &honest_conduct) {
        return;
    }
    stage_count_waiting(stage, player->line, player->steps, &player->counted);
    for (uint64_t i = player->updates.covered; i < player->counted.acknowledged; i++) {
        stage->tally->updates.unchanged +=
            stage_is_measuring(stage, updates_due_at(&player->updates, i));
    }
}

static void count_verdict(struct player *player, bool has_list)
{
    struct tally *tally = player->stage->tally;
    const bool is_listed = has_list && player->listed > player->listed_earlier;
    if (player->conduct == &honest_conduct) {
        tally->false_alarms += player->caught > 0 || is_listed;
    } else if (player->caught > 0 && has_list) {
        if (player->listed >= player->listed_earlier + player->caught) {
            tally->cheats[player->cheating.way].caught++;
        } else {
            player_fault(player, FOG_CONFLICT, "\"suspects\" lacks some of its refusals", false);
        }
    }
}

void lobby_finish(struct lobby *lobby)
{
    for (size_t i = 0; i < lobby->admitted; i++) {
        struct player *player = &lobby->players[i];
        uv_timer_stop(&player->timer);
        if (player->line != NULL) {
            count_leftovers(player);
            line_close_stream(player->line);
        }
    }
    if (lobby->admitted == 0) {
        return;
    }
    struct fog_error error;
    const bool has_list =
        office_read_suspects(lobby->stage, lobby->players, lobby->admitted, &error) == FOG_OK;
    if (!has_list) {
        tally_blame(lobby->stage->tally, error.status, error.message);
    }
    for (size_t i = 0; i < lobby->admitted; i++) {
        count_verdict(&lobby->players[i], has_list);
    }
}

bool lobby_is_closing_streams(const struct lobby *lobby)
{
    for (size_t i = lobby->admitted; i > 0; i--) {
        if (line_is_closing_stream(lobby->players[i - 1].line)) {
            return true;
        }
    }
    return false;
}
