#include "client/c/thinning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "client/c/parcels.h"

enum {
    STRETCH_REPORTS = 1 << 18, /* Holds many samples of each of 10,000 characters. */
    STRAY_UNITS_A_METRE = 512,
    STRAIGHT_STRAY_UNITS = 128, /* Half of the smallest cell. */
    MOVES_A_LOOK = 4,           /* Closing gaps is this much cheaper than marking. */
};

/* A character's last two samples. The later may go, once the next shows it to be in mid-run. */
struct track {
    struct backlog_place kept;
    struct backlog_place candidate;
};

static bool would_join(const struct thinning *rules, struct backlog_place a, struct backlog_place b)
{
    const double gap_ms = (double)b.page->time_ms[b.at] - (double)a.page->time_ms[a.at];
    const double dx = (double)b.page->x[b.at] - a.page->x[a.at];
    const double dy = (double)b.page->y[b.at] - a.page->y[a.at];
    const double dz = (double)b.page->z[b.at] - a.page->z[a.at];
    const double step = sqrt(dx * dx + dy * dy + dz * dz);
    return gap_ms > 0 && gap_ms <= rules->max_gap_ms && step <= rules->max_step &&
           step * 1000 <= rules->max_speed * gap_ms;
}

static bool share_a_run(const struct thinning *rules, struct backlog_place a,
                        struct backlog_place b)
{
    return (a.page->flags[a.at] & ~FOG_TELEPORTED) == 0 && b.page->flags[b.at] == 0 &&
           a.page->scene[a.at] == b.page->scene[b.at] &&
           a.page->instance[a.at] == b.page->instance[b.at] &&
           a.page->radius[a.at] == b.page->radius[b.at] &&
           (b.page->stray[b.at] > 0 || would_join(rules, a, b));
}

/* How far, on the ground, `b` lies from the segment between the other two. */
static double offset(struct backlog_place a, struct backlog_place b, struct backlog_place c)
{
    const double line_x = (double)c.page->x[c.at] - a.page->x[a.at];
    const double line_z = (double)c.page->z[c.at] - a.page->z[a.at];
    double x = (double)b.page->x[b.at] - a.page->x[a.at];
    double z = (double)b.page->z[b.at] - a.page->z[a.at];
    const double along = x * line_x + z * line_z;
    if (along > 0) {
        const double share = MIN_OF(along / (line_x * line_x + line_z * line_z), 1.0);
        x -= share * line_x;
        z -= share * line_z;
    }
    return sqrt(x * x + z * z);
}

/* What `next` would have as its stray. Earlier drops count, or passes would wear a curve flat. */
static uint8_t stray_without_candidate(const struct track *track, struct backlog_place next)
{
    const struct backlog_place gone = track->candidate;
    const int before = MAX_OF(gone.page->stray[gone.at], next.page->stray[next.at]);
    const double units =
        MAX_OF(before, 1) + ceil(offset(track->kept, gone, next) * STRAY_UNITS_A_METRE);
    return (uint8_t)fmin(units, UINT8_MAX);
}

static void extend_track(struct thinning *thinning, struct track *track, struct backlog_place next)
{
    const bool is_mid_run = track->kept.page != NULL &&
                            share_a_run(thinning, track->kept, track->candidate) &&
                            share_a_run(thinning, track->candidate, next) &&
                            (thinning->may_break_sweeps || would_join(thinning, track->kept, next));
    const uint8_t stray = is_mid_run ? stray_without_candidate(track, next) : 0;
    if (is_mid_run && (thinning->may_cut_corners || stray <= 1 + STRAIGHT_STRAY_UNITS)) {
        track->candidate.page->kind[track->candidate.at] = REPORT_DROPPED;
        next.page->stray[next.at] = stray;
        thinning->stretch_dropped++;
        thinning->round_dropped++;
        /* At most every other sample goes in a pass, which keeps the path's shape best. */
        *track = (struct track){.candidate = next};
    } else {
        *track = (struct track){.kept = track->candidate, .candidate = next};
    }
}

static uint64_t *last_change(struct thinning *thinning, uint16_t scene, uint64_t instance)
{
    return &thinning->changed_at[(instance + scene * UINT64_C(193)) % THINNING_INSTANCE_SLOTS];
}

static void note_change(struct thinning *thinning, struct backlog_place parcel)
{
    const struct backlog_page *page = parcel.page;
    if (page->flags[parcel.at] == REACH_EVERYONE) {
        thinning->all_changed_at = page->report[parcel.at];
    } else if (page->flags[parcel.at] == REACH_INSTANCE) {
        *last_change(thinning, page->scene[parcel.at], (uint64_t)page->time_ms[parcel.at]) =
            page->report[parcel.at];
    }
}

static bool has_changed_since(struct thinning *thinning, struct backlog_place sample)
{
    const struct backlog_page *page = sample.page;
    const uint64_t own = *last_change(thinning, page->scene[sample.at], page->instance[sample.at]);
    return MAX_OF(own, thinning->all_changed_at) > page->report[sample.at];
}

static void visit(struct thinning *thinning, struct backlog_place place)
{
    if (place.page->kind[place.at] == REPORT_PARCEL) {
        note_change(thinning, place);
    }
    const int64_t character = place.page->character[place.at];
    if (character <= 0) {
        return;
    }
    struct track *track = table_find(&thinning->by_character, (uint64_t)character);
    if (track == NULL) {
        track = &thinning->tracks[thinning->track_count++];
        *track = (struct track){0};
        if (table_put(&thinning->by_character, (uint64_t)character, track) != FOG_OK) {
            return;
        }
    }
    if (place.page->kind[place.at] != REPORT_SAMPLE) {
        *track = (struct track){0};
    } else if (track->candidate.page == NULL || has_changed_since(thinning, track->candidate)) {
        *track = (struct track){.candidate = place};
    } else {
        extend_track(thinning, track, place);
    }
}

void thinning_free(struct thinning *thinning)
{
    table_free(&thinning->by_character);
    free(thinning->tracks);
    thinning->by_character = (struct table){0};
    thinning->tracks = NULL;
    thinning->track_count = thinning->unseen = 0;
    memset(thinning->changed_at, 0, sizeof thinning->changed_at);
    thinning->all_changed_at = 0;
}

/* Repeating a round that finds next to nothing would take quadratic time. */
static void end_round(struct thinning *thinning)
{
    const bool was_fruitless = thinning->round_dropped <= thinning->round_seen / 256;
    thinning->is_exhausted = was_fruitless && thinning->may_break_sweeps;
    thinning->may_break_sweeps = was_fruitless && !thinning->may_break_sweeps;
    thinning->round_seen = thinning->round_dropped = 0;
}

static void end_stretch(struct thinning *thinning)
{
    thinning->may_cut_corners =
        !thinning->may_cut_corners && thinning->stretch_dropped * 16 < thinning->stretch_seen;
    if (thinning->may_cut_corners) {
        thinning->clean = thinning->marked = thinning->first;
        thinning->round_seen -= thinning->stretch_seen;
    }
    thinning->stretch_seen = thinning->stretch_dropped = 0;
}

/* False if there is nothing to do. */
static bool start_stretch(struct thinning *thinning, const struct backlog *backlog, size_t sent)
{
    const size_t unsent = backlog->count - sent;
    end_stretch(thinning);
    if (!thinning->may_cut_corners && thinning->round_seen >= unsent) {
        end_round(thinning);
    }
    if (thinning->is_exhausted || unsent == 0) {
        return false;
    }
    /* A short tail has too few of each character's samples: it joins the stretch before. */
    if (thinning->marked < sent ||
        thinning->marked + MIN_OF(unsent, (size_t)STRETCH_REPORTS / 2) > backlog->count) {
        thinning->clean = thinning->marked = sent;
    }
    thinning->first = thinning->marked;
    thinning->may_cut_corners |= thinning->may_break_sweeps;
    const size_t left = backlog->count - thinning->marked;
    const size_t count = left < STRETCH_REPORTS * 3 / 2 ? left : STRETCH_REPORTS;
    thinning->tracks = malloc(count * sizeof *thinning->tracks);
    thinning->unseen = thinning->tracks == NULL ? 0 : count;
    return thinning->tracks != NULL;
}

static size_t mark(struct thinning *thinning, const struct backlog *backlog, size_t most)
{
    const size_t count = MIN_OF(thinning->unseen, most);
    struct backlog_place place = backlog_seek(backlog, thinning->marked);
    for (size_t i = 0; i < count; i++) {
        visit(thinning, place);
        backlog_advance(backlog, &place, 1);
    }
    thinning->marked += count;
    thinning->stretch_seen += count;
    thinning->round_seen += count;
    thinning->unseen -= count;
    if (thinning->unseen == 0) {
        thinning_free(thinning);
    }
    return count;
}

/* The report at `clean` is never marked: it starts a stretch, or has been kept already. */
static size_t close_gaps(struct thinning *thinning, struct backlog *backlog, size_t most)
{
    const size_t count = MIN_OF(thinning->marked - thinning->clean, most + 1);
    const size_t before = backlog->count;
    const size_t kept = backlog_compact(backlog, backlog_seek(backlog, thinning->clean), count);
    thinning->marked -= before - backlog->count;
    thinning->clean += kept;
    thinning->clean = thinning->clean >= thinning->marked ? thinning->marked : thinning->clean - 1;
    return count;
}

void thinning_work(struct thinning *thinning, struct backlog *backlog, size_t sent, size_t target,
                   size_t effort)
{
    for (size_t spent = 0; spent < effort;) {
        if (thinning->unseen > 0) {
            spent += mark(thinning, backlog, effort - spent);
        } else if (thinning->clean < thinning->marked) {
            spent +=
                close_gaps(thinning, backlog, (effort - spent) * MOVES_A_LOOK) / MOVES_A_LOOK + 1;
        } else if (backlog->count <= target || !start_stretch(thinning, backlog, sent)) {
            return;
        }
    }
}

void thinning_give_way(struct thinning *thinning, struct backlog *backlog, size_t count)
{
    if (thinning->clean < count) {
        thinning_free(thinning);
    }
    while (thinning->clean < MIN_OF(count, thinning->marked)) {
        close_gaps(thinning, backlog, count - thinning->clean);
    }
}

void thinning_shift(struct thinning *thinning, size_t count)
{
    thinning->first -= MIN_OF(count, thinning->first);
    thinning->clean -= MIN_OF(count, thinning->clean);
    thinning->marked -= MIN_OF(count, thinning->marked);
}
