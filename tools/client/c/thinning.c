#include "client/c/thinning.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/table.h"

enum {
    /* Holds many samples of each of 10,000 characters, and takes only milliseconds. */
    STRETCH_REPORTS = 1 << 18,
};

/* A character's last two samples. The later may go, once the next shows it to be in mid-run. */
struct track {
    struct backlog_place kept;
    struct backlog_place candidate;
};

struct pass {
    const struct thinning *rules;
    bool may_break_sweeps;
    struct table by_character;
    struct track *tracks;
    size_t track_count;
    size_t dropped;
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
           (b.page->follows_dropped[b.at] || would_join(rules, a, b));
}

static void extend_track(struct pass *pass, struct track *track, struct backlog_place next)
{
    if (track->kept.page != NULL && share_a_run(pass->rules, track->kept, track->candidate) &&
        share_a_run(pass->rules, track->candidate, next) &&
        (pass->may_break_sweeps || would_join(pass->rules, track->kept, next))) {
        track->candidate.page->kind[track->candidate.at] = REPORT_DROPPED;
        next.page->follows_dropped[next.at] = true;
        pass->dropped++;
        /* At most every other sample goes in a pass, which keeps the path's shape best. */
        *track = (struct track){.candidate = next};
    } else {
        *track = (struct track){.kept = track->candidate, .candidate = next};
    }
}

static void visit(struct pass *pass, struct backlog_place place)
{
    const int64_t character = place.page->character[place.at];
    if (character <= 0) {
        return;
    }
    struct track *track = table_find(&pass->by_character, (uint64_t)character);
    if (track == NULL) {
        track = &pass->tracks[pass->track_count++];
        *track = (struct track){0};
        if (table_put(&pass->by_character, (uint64_t)character, track) != FOG_OK) {
            return;
        }
    }
    if (place.page->kind[place.at] != REPORT_SAMPLE) {
        *track = (struct track){0};
    } else {
        extend_track(pass, track, place);
    }
}

static size_t thin_stretch(struct thinning *thinning, struct backlog *backlog, size_t count,
                           bool may_break_sweeps)
{
    struct pass pass = {
        .rules = thinning,
        .may_break_sweeps = may_break_sweeps,
        .tracks = malloc(count * sizeof *pass.tracks),
    };
    const struct backlog_place first = backlog_seek(backlog, thinning->next_index);
    struct backlog_place place = first;
    for (size_t i = 0; pass.tracks != NULL && i < count; i++) {
        visit(&pass, place);
        backlog_advance(backlog, &place, 1);
    }
    if (pass.dropped > 0) {
        backlog_compact(backlog, first, count);
    }
    table_free(&pass.by_character);
    free(pass.tracks);
    thinning->next_index += count - pass.dropped;
    return pass.dropped;
}

/* Goes once round the unsent reports, from where the last round stopped. */
static size_t thin_round(struct thinning *thinning, struct backlog *backlog, size_t sent,
                         size_t wanted, bool may_break_sweeps)
{
    const size_t unsent = backlog->count - sent;
    size_t dropped = 0;
    for (size_t seen = 0; seen < unsent && dropped < wanted;) {
        if (thinning->next_index < sent || thinning->next_index >= backlog->count) {
            thinning->next_index = sent;
        }
        const size_t count = MIN_OF(backlog->count - thinning->next_index, (size_t)STRETCH_REPORTS);
        dropped += thin_stretch(thinning, backlog, count, may_break_sweeps);
        seen += count;
    }
    return dropped;
}

size_t thinning_run(struct thinning *thinning, struct backlog *backlog, size_t sent, size_t wanted)
{
    size_t dropped = 0;
    bool may_break_sweeps = false;
    while (dropped < wanted) {
        const size_t now = thin_round(thinning, backlog, sent, wanted - dropped, may_break_sweeps);
        dropped += now;
        /* Repeating a round that finds so little would take quadratic time. */
        if (now <= backlog->count / 256) {
            if (may_break_sweeps) {
                break;
            }
            may_break_sweeps = true;
        }
    }
    return dropped;
}
