#include "engine/orders.h"

#include "engine/cache.h"
#include "engine/checkpoint.h"
#include "engine/players.h"

static void leave(struct engine *engine, struct character *character, const struct order *order,
                  struct record_writer *record)
{
    struct trail *trail = &character->summary.trail;
    if (trail->stream == record->last.stream && trail->is_unbroken) {
        checkpoint_note_change(engine, character, record->number);
        trail->is_unbroken = false;
        record_write_leave(record, character->summary.id);
    }
    /* A player that could end its own slow by leaving would do just that. */
    struct leash *leash = character->leash;
    if (leash != NULL && leash->override_ends_ms != 0 && !order->is_from_player) {
        leash_override_speed(leash, 0, 0, engine->now.wall_ms);
        players_note_change(engine, character, record);
    }
}

static void adjust_leash(struct engine *engine, struct character *character,
                         const struct order *order, struct record_writer *record)
{
    const int64_t now_ms = engine->now.wall_ms;
    const int64_t ends_ms = order->life_ms != 0 ? now_ms + order->life_ms : INT64_MAX;
    struct leash *leash = players_leash(engine, character);
    if (leash == NULL) {
        return;
    }
    if (order->kind == ORDER_GRANT_JUMP) {
        leash_grant(leash, (struct grant){ends_ms, order->jump.to, order->jump.distance});
    } else {
        leash_override_speed(leash, order->speed, order->speed < 0 ? 0 : ends_ms, now_ms);
    }
    players_note_change(engine, character, record);
}

enum applied orders_apply(struct engine *engine, struct stream *stream, uint64_t number,
                          const struct order *order, struct waiter *waiter, struct fog_error *error)
{
    struct character *character;
    if (!engine_has_room(engine, waiter) ||
        (character = cache_get(engine, order->character, NULL, 0, waiter)) == NULL) {
        return APPLIED_WAITING;
    }
    if (cache_check_readable(character, error) != FOG_OK) {
        stream_refuse(engine, stream, number, 1);
        return APPLIED_REFUSED;
    }
    const struct place *place = &character->summary.trail.place;
    struct record_writer record = record_open(&engine->open->records, engine->counters.record + 1,
                                              place->scene, stream->summary.id, place->instance);
    if (order->kind == ORDER_LEAVE) {
        leave(engine, character, order, &record);
    } else {
        adjust_leash(engine, character, order, &record);
    }
    engine->counters.record += record_close(&record);
    stream->summary.tally.number = number;
    stream_note_change(engine, stream);
    return APPLIED_ALL;
}
