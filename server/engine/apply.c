#include "engine/apply.h"

#include "engine/cache.h"
#include "engine/checkpoint.h"
#include "engine/prefetch.h"
#include "engine/record.h"

enum {
    AWARD_COST_CELLS = 2048,
    /* What one sample earns beyond this is paid with the character's next new ground. */
    MOST_AWARDS_PER_SAMPLE = 65536,
    LOAD_AHEAD_SAMPLES = 2048,
};

static struct sample sample_at(const struct batch *batch, size_t i)
{
    return (struct sample){
        .character = batch->character[i],
        .time_ms = batch->time_ms[i],
        .x = batch->x[i],
        .y = batch->y ? batch->y[i] : 0,
        .z = batch->z[i],
        .radius = batch->radius ? batch->radius[i] : 0,
        .flags = batch->flags ? batch->flags[i] : 0,
    };
}

/* Returns how many awards were made. */
static int pay(struct engine *engine, struct character *character, const struct step *step,
               struct record_writer *record)
{
    int count = 0;
    struct award award;
    while (count < MOST_AWARDS_PER_SAMPLE &&
           world_pay_ground(&engine->world, character, step, engine->counters.award + 1, &award)) {
        count++;
        if (award.xp != 0) {
            engine->counters.award++;
            if (!ARRAY_PUSH(&engine->open->awards, award)) {
                engine_fail_for_memory(engine);
            }
        }
    }
    if (count > 0) {
        const struct payment payment = {
            .character = step->character,
            .total_xp = character->summary.xp,
            .last_award = character->summary.last_award,
            .progress = character_find_progress(character, step->place.scene)->progress,
        };
        record_write_payment(record, &payment);
    }
    return count;
}

/* The way of every position: planned by the rules, drawn, journalled and paid. Returns its cost. */
static int64_t apply_sample(struct engine *engine, struct stream *stream, const struct batch *batch,
                            struct character *character, const struct sample *sample,
                            struct record_writer *record)
{
    const struct geometry *geometry = &batch->scene->plan.geometry;
    const struct step step = world_plan_step(&engine->world, character, batch->scene,
                                             stream->summary.id, batch->instance, sample);
    const uint64_t work = checkpoint_work_of_step(&step, &character->summary.trail, geometry);
    checkpoint_note_change(engine, character, record->number);
    engine->work += work;

    uint64_t coverage_gained;
    if (world_take_step(&engine->world, character, &step, record->number, &coverage_gained) !=
        FOG_OK) {
        engine_fail_for_memory(engine);
    }
    record_write_step(record, &step);

    int awards = 0;
    if (coverage_gained > 0) {
        awards = pay(engine, character, &step, record);
        cache_note_change(engine, character);
    }
    struct cell cell;
    const bool is_outside = !geometry_find_cell(geometry, sample->x, sample->z, &cell);
    stream->summary.tally.outside += is_outside;
    engine->counts->outside += is_outside;
    engine->counts->samples++;
    return (int64_t)work + awards * AWARD_COST_CELLS;
}

/* When one character is missing, so are its neighbours, and they may as well load together. */
static void load_ahead(struct engine *engine, struct batch *batch, size_t from)
{
    const size_t end = batch->pass ? from : MIN_OF(batch->count, from + LOAD_AHEAD_SAMPLES);
    for (size_t i = MAX_OF(from, batch->loads_started_to); i < end; i++) {
        const struct sample sample = sample_at(batch, i);
        if (sample.character > 0) {
            cache_get(engine, sample.character, batch->scene,
                      trail_find_floor(&batch->scene->plan.rules, sample.y), NULL);
        }
    }
    batch->loads_started_to = end;
}

static enum fog_status check_sample(const struct batch *batch, const struct sample *sample,
                                    struct fog_error *error)
{
    const enum fog_status status = world_check_sample(batch->scene, sample, error);
    return status == FOG_OK && batch->pass ? players_check_sample(batch->pass, sample, error)
                                           : status;
}

static enum fog_status admit_sample(struct engine *engine, const struct batch *batch,
                                    struct character *character, struct sample *sample,
                                    struct record_writer *record, struct fog_error *error)
{
    const enum fog_status status = cache_check_readable(character, error);
    return status == FOG_OK && batch->pass
               ? players_judge(engine, character, batch->pass, sample, record, error)
               : status;
}

static enum applied apply_slice(struct engine *engine, struct stream *stream, struct batch *batch,
                                struct record_writer *record, int64_t *budget,
                                struct waiter *waiter, struct fog_error *error)
{
    struct tally *tally = &stream->summary.tally;
    const uint64_t first = MAX_OF(tally->number + 1, batch->first_number) - batch->first_number;
    struct prefetcher prefetcher = {0};
    for (uint64_t i = first; i < batch->count; i++) {
        if (*budget <= 0) {
            return APPLIED_SOME;
        }
        prefetch_ahead(&prefetcher, &engine->world, batch, i);
        struct sample sample = sample_at(batch, i);
        struct character *character = NULL;
        enum fog_status status = check_sample(batch, &sample, error);
        if (status == FOG_OK) {
            const uint32_t floor = trail_find_floor(&batch->scene->plan.rules, sample.y);
            character = cache_get(engine, sample.character, batch->scene, floor, waiter);
            if (character == NULL) {
                load_ahead(engine, batch, i + 1);
                return APPLIED_WAITING;
            }
            status = admit_sample(engine, batch, character, &sample, record, error);
        }
        tally->number = batch->first_number + i;
        if (status != FOG_OK) {
            tally->refused++;
            return APPLIED_REFUSED;
        }
        *budget -= apply_sample(engine, stream, batch, character, &sample, record);
    }
    return APPLIED_ALL;
}

enum applied apply_batch(struct engine *engine, struct stream *stream, struct batch *batch,
                         int64_t *budget, struct waiter *waiter, struct fog_error *error)
{
    if (!engine_has_room(engine, waiter)) {
        return APPLIED_WAITING;
    }
    const uint64_t number_before = stream->summary.tally.number;
    struct record_writer record =
        record_open(&engine->open->records, engine->counters.record + 1, batch->scene->id,
                    stream->summary.id, batch->instance);
    const enum applied applied = apply_slice(engine, stream, batch, &record, budget, waiter, error);
    engine->counters.record += record_close(&record);
    if (stream->summary.tally.number != number_before) {
        stream_note_change(engine, stream);
    }
    return applied;
}

void apply_close(struct engine *engine, struct stream *stream, uint64_t number)
{
    stream->summary.tally.number = number;
    stream->summary.is_closed = true;
    stream_note_change(engine, stream);
}
