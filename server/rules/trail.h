/* How a sample relates to the one before: joined to it, standing alone, or too late to count. */
#ifndef FOG_RULES_TRAIL_H
#define FOG_RULES_TRAIL_H

#include "grid/stroke.h"
#include "rules/rules.h"

/* Where and when. */
struct place {
    uint32_t scene; /* 0: nowhere. */
    uint32_t floor;
    uint64_t instance;
    int64_t time_ms;
    float x;
    float y;
    float z;
};

/* How far a character went, on the level. */
struct pace {
    float x;
    float z;
};

/* A character's last sample. */
struct trail {
    struct place place;
    uint64_t stream;
    uint64_t previous_stream; /* The one that `stream` took the character over from. */
    struct pace move;         /* The last that took it anywhere. */
    bool is_unbroken;         /* Whether the next sample may be joined to it. */
};

/* The numbers are stored in the journal. */
enum step_kind {
    STEP_LANDS = 1,  /* Reveals a disc. */
    STEP_SWEEPS = 2, /* Reveals all the way from the trail. */
    STEP_BLIND = 3,  /* Reveals nothing, and breaks the trail. */
    STEP_LATE = 4,   /* Reveals a disc, but does not move the character. */
};

/* In place of a radius: only the cell stood in. */
#define STEP_ONE_CELL (-1.0F)

/* What the rules made of a sample. Taking it again needs no rules. */
struct step {
    int64_t character;
    uint64_t stream;
    struct place place;
    uint64_t run; /* Of the map, as in struct map_key. */
    float radius; /* 0 reveals nothing. */
    enum step_kind kind;
};

uint32_t trail_find_floor(const struct scene_rules *rules, float y);

/* Completes a step whose other fields are set: its kind, and no radius if it is blind. */
void trail_judge(const struct trail *trail, const struct scene_rules *rules, bool teleported,
                 bool blind, struct step *step);

struct stroke trail_stroke(const struct trail *trail, const struct step *step,
                           const struct geometry *geometry);

/* Its last move, once it has gone on to the place. One who has just arrived has made none. */
static inline struct pace trail_move_to(const struct trail *trail, const struct place *place)
{
    const struct pace move = {place->x - trail->place.x, place->z - trail->place.z};
    if (place->scene != trail->place.scene || place->instance != trail->place.instance) {
        return (struct pace){0};
    }
    return move.x != 0 || move.z != 0 ? move : trail->move;
}

void trail_advance(struct trail *trail, const struct step *step);

#endif
