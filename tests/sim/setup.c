/* The land as a config, with rules and limits drawn at random. */
#include <string.h>

#include "rules/atlas.h"
#include "sight/layout.h"
#include "sim/sim.h"

/* Presence and streams end by the clock, which the model knows nothing of. */
static const int64_t never_ms = INT64_C(7) * 86400 * 1000;

struct terms setup_draw_terms(struct sim *sim)
{
    struct terms terms = {.award_area = 300 + sim_below(sim, 900)};
    terms.award_xp = 5 + sim_below(sim, 20);
    float radius = 6;
    for (int tier = 0; tier < TIERS; tier++) {
        terms.tier_radius[tier] = radius += (float)sim_below(sim, 20) / 4;
    }
    return terms;
}

static struct layout *build_crypt(const struct geometry *geometry)
{
    struct fog_error error;
    struct layout *layout = layout_create();
    MUST(layout != NULL && (layout->walls[0] = walls_create(geometry)) != NULL);
    for (uint32_t i = 0; i < CRYPT_X * CRYPT_Z; i++) {
        const struct wall_piece piece = {{i % CRYPT_X, i / CRYPT_X}, WALL_SOLID};
        const char mark = crypt_plan[piece.cell.z][piece.cell.x];
        if (mark == '#') {
            MUST(walls_set(layout->walls[0], piece, true) == FOG_OK);
        } else if (mark != '.') {
            struct door door = {.id = {mark}};
            MUST(ARRAY_PUSH(&door.pieces, piece));
            MUST(layout_add_door(layout, &door, &error) == FOG_OK);
        }
    }
    return layout;
}

static struct atlas *build_field(const struct geometry *geometry)
{
    struct fog_error error;
    struct atlas *atlas = atlas_create();
    MUST(atlas != NULL);
    atlas->milestones.count = MILESTONES;
    for (int i = 0; i < MILESTONES; i++) {
        atlas->milestones.items[i] = (struct milestone){milestone_percents[i], milestone_xp[i]};
    }
    const struct landmark well = {.id = "well",
                                  .name = "The Well",
                                  .x = WELL_X,
                                  .z = WELL_Z,
                                  .xp = WELL_XP,
                                  .rewards_first = true,
                                  .first_xp = WELL_FIRST_XP};
    MUST(atlas_add(atlas, geometry, &well, &error) == FOG_OK &&
         atlas_finish(atlas, geometry, 2, &error) == FOG_OK);
    return atlas;
}

static struct scene_plan plan_scene(const struct sheet *sheet, const struct terms *terms)
{
    struct scene_plan plan = {
        .geometry = {.min_x = sheet->min_x,
                     .min_z = sheet->min_z,
                     .width = (float)sheet->cells_x * sheet->cell,
                     .depth = (float)sheet->cells_z * sheet->cell,
                     .cell_size = sheet->cell},
        .rules = {.award_area = terms->award_area,
                  .award_xp = terms->award_xp,
                  .sweep = true,
                  .max_speed = MAX_SPEED,
                  .max_gap_ms = (int64_t)MAX_GAP * 1000,
                  .max_step = MAX_STEP,
                  .reveal_ceiling = CEILING_Y,
                  .floor_count = sheet->scene == FIELD ? 2 : 1,
                  .floor_heights = {UPPER_FLOOR_Y},
                  .instance_expiry_ms = never_ms,
                  .quiet_ms = never_ms},
    };
    struct fog_error error;
    text_copy(plan.name, sizeof plan.name, sheet->name);
    MUST(geometry_complete(&plan.geometry, &error) == FOG_OK);
    if (sheet->scene == FIELD) {
        plan.rules.atlas = build_field(&plan.geometry);
    } else {
        plan.rules.layout = build_crypt(&plan.geometry);
    }
    return plan;
}

/* Half the time, so low that this small world runs into it. */
static int64_t draw_limit(struct sim *sim, int64_t least, uint32_t spread, int64_t ample)
{
    return sim_chance(sim, 500) ? least + sim_below(sim, spread) : ample;
}

void setup_config(struct sim *sim, struct config *config)
{
    const struct terms *terms = &sim->model.terms;
    *config = (struct config){.server = {.realm = SIM_REALM, .stream_expiry_ms = never_ms}};
    config->server.cache_bytes = draw_limit(sim, 4 << 10, 40 << 10, 1 << 30);
    config->server.unload_after_ms = draw_limit(sim, 50, 500, 300000);
    config->server.checkpoint_after_ms = draw_limit(sim, 0, 2000, 30000);
    config->server.replay_limit_cells = draw_limit(sim, 10000, 20000, 1 << 30);
    memcpy(config->tiers.xp, tier_xp, sizeof tier_xp);
    memcpy(config->tiers.radius, terms->tier_radius, sizeof terms->tier_radius);
    MUST(ARRAY_PUSH(&config->scenes, plan_scene(&sheets[0], terms)));
    MUST(ARRAY_PUSH(&config->scenes, plan_scene(&sheets[CRYPT_SHEET], terms)));
}
