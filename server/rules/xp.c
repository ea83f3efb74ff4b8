#include "rules/xp.h"

#include <inttypes.h>
#include <math.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

uint32_t xp_tier(const struct tier_rules *tiers, int64_t xp)
{
    uint32_t tier = 0;
    while (tier + 1 < TIER_COUNT && xp >= tiers->xp[tier + 1]) {
        tier++;
    }
    return tier;
}

float xp_sight_radius(const struct tier_rules *tiers, const struct scene_rules *rules,
                      uint32_t tier)
{
    return rules->sight_radius > 0 ? rules->sight_radius : tiers->radius[tier];
}

bool xp_use_ground(struct progress *progress, const struct scene_rules *rules, double walked_area)
{
    if (progress->paid_area + rules->award_area > walked_area) {
        return false;
    }
    progress->paid_area += rules->award_area;
    progress->ground_awards++;
    return true;
}

int64_t xp_total_for_ground(const struct scene_plan *plan)
{
    if (plan->rules.reveal == REVEAL_ALL) {
        return 0;
    }
    const uint64_t hidden = plan->rules.atlas ? plan->rules.atlas->hidden_cells : 0;
    const uint64_t coverage = geometry_full_coverage(&plan->geometry) * plan->rules.floor_count -
                              hidden * CELL_UNEXPLORED;
    const double awards = floor(geometry_area(&plan->geometry, coverage) / plan->rules.award_area);
    return (int64_t)fmin(awards * (double)plan->rules.award_xp, 0x1p62);
}

const char *award_kind_name(enum award_kind kind)
{
    static const char *const names[] = {"unknown", "ground",    "landmark", "region",
                                        "first",   "milestone", "reset"};
    return names[kind < COUNT_OF(names) ? kind : 0];
}

uint64_t award_milestone_ordinal(uint32_t floor, uint32_t percent)
{
    return (uint64_t)floor * 1000 + percent;
}

uint32_t award_percent(const struct award *award)
{
    return award->kind == AWARD_MILESTONE ? (uint32_t)(award->ordinal % 1000) : 0;
}

void award_derive_id(const struct award *award, const char *scene_name, char id[AWARD_ID_SIZE])
{
    char facts[NAME_SIZE + LANDMARK_ID_SIZE + 96];

    snprintf(facts, sizeof facts, "%" PRId64 ":%" PRIu32 ":%s:%" PRIu64 ":%s%s%s", award->character,
             award->resets, award_kind_name(award->kind), award->ordinal, scene_name,
             award->subject[0] ? "\n" : "", award->subject);
    uint8_t hash[AWARD_ID_SIZE / 2];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)facts, strlen(facts), NULL, 0);
    sodium_bin2hex(id, AWARD_ID_SIZE, hash, sizeof hash);
}
