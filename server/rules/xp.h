/* What ground pays, and what XP buys. */
#ifndef FOG_RULES_XP_H
#define FOG_RULES_XP_H

#include "rules/trail.h"

/* What a character has earned in one scene. */
struct progress {
    uint32_t scene;
    uint32_t resets;
    int64_t xp;
    uint64_t ground_awards;
    /*
     * The square metres that those awards paid for. The remainder is the walked area less this, so
     * it needs no upkeep between awards, and ground that is lost and walked again pays nothing.
     */
    double paid_area;
};

/* The numbers are stored in the ledger. */
enum award_kind {
    AWARD_GROUND = 1,
};

struct award {
    uint64_t position; /* In the ledger. */
    uint64_t previous; /* The position of the character's award before, or 0. */
    int64_t character;
    enum award_kind kind;
    uint32_t resets;
    uint64_t ordinal;
    int64_t xp;
    int64_t total_xp;
    uint32_t tier;
    struct place place;
};

enum {
    AWARD_ID_SIZE = 33
};

uint32_t xp_tier(const struct tier_rules *tiers, int64_t xp);

/* The radius for a sample that names none. */
float xp_sight_radius(const struct tier_rules *tiers, const struct scene_rules *rules, int64_t xp);

/* Pays one ground award into `progress`, if that much of the walked area is unpaid. */
bool xp_pay_ground(struct progress *progress, const struct scene_rules *rules, double walked_area);

/* The XP for all of a scene's ground, on every floor. */
int64_t xp_total_for_ground(const struct scene_plan *plan);

const char *award_kind_name(enum award_kind kind);

/* Hex digits that follow from what was earned, and not from when. */
void award_derive_id(const struct award *award, const char *scene_name, char id[AWARD_ID_SIZE]);

#endif
