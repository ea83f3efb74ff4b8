/* What a whole atlas amounts to. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "rules/atlas.h"

static void add(struct atlas_sum *sum, int64_t xp)
{
    sum->count++;
    sum->xp += xp;
}

static void add_milestones(struct atlas_sum *sum, const struct milestones *milestones)
{
    for (size_t i = 0; i < milestones->count; i++) {
        add(sum, milestones->items[i].xp);
    }
}

struct atlas_tally atlas_tally(const struct atlas *atlas, uint32_t floor_count)
{
    struct atlas_tally tally = {0};
    if (atlas == NULL) {
        return tally;
    }
    for (uint32_t floor = 0; floor < floor_count; floor++) {
        add_milestones(&tally.milestones, &atlas->milestones);
    }
    for (size_t i = 0; i < atlas->landmarks.count; i++) {
        const struct landmark *landmark = &atlas->landmarks.items[i];
        add(landmark->is_region ? &tally.regions : &tally.points, landmark->xp);
        add_milestones(&tally.milestones, &landmark->milestones);
        if (landmark->rewards_first) {
            add(&tally.firsts, landmark->first_xp);
        }
    }
    return tally;
}

int64_t atlas_total_xp(const struct atlas *atlas, uint32_t floor_count)
{
    const struct atlas_tally tally = atlas_tally(atlas, floor_count);
    return tally.points.xp + tally.regions.xp + tally.milestones.xp;
}

FOG_PRINTF(2) static void mix(uint64_t *hash, const char *format, ...)
{
    char text[512];
    const int size = snprintf(text, sizeof text, "%016" PRIx64, *hash);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + size, sizeof text - (size_t)size, format, arguments);
    va_end(arguments);
    *hash = table_key_of_text(text);
}

uint64_t atlas_fingerprint(const struct atlas *atlas)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < atlas->landmarks.count; i++) {
        const struct landmark *at = &atlas->landmarks.items[i];
        const struct area *area = &at->area;
        mix(&hash, "%s\n%s\n%s\n%u %u %a %a %a %" PRId64 " %d %" PRId64, at->id, at->name, at->kind,
            at->floor, at->tier, at->x, at->y, at->z, at->xp, at->rewards_first, at->first_xp);
        mix(&hash, "%d %a %a %a %a %a", (int)area->kind, area->x, area->z, area->radius,
            area->width, area->depth);
        for (size_t j = 0; j < area->point_count; j++) {
            mix(&hash, "%a %a", area->points[2 * j], area->points[2 * j + 1]);
        }
        for (size_t j = 0; j < at->milestones.count; j++) {
            mix(&hash, "%u:%" PRId64, at->milestones.items[j].percent, at->milestones.items[j].xp);
        }
    }
    return hash;
}
