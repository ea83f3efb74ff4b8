/*
 * The rule of fog and light. Beyond one reach even the best case is hidden, and within another even
 * the worst is seen. Only the cells between are judged singly, and in plain fog there are none.
 */
#include "weather/atmosphere_state.h"
#include "weather/haze.h"
#include "weather/outlook.h"

static float daylight_of(const struct air *air, const struct surroundings *around)
{
    return fminf(air->ambient.intensity + (around->terrain == NULL ? sun_intensity(air) : 0), 1);
}

bool sky_hinders(const struct sky *sky, const struct surroundings *surroundings,
                 struct cell_rect cells)
{
    if (cells.width == 0) {
        return false;
    }
    const float light = daylight_of(sky->air, surroundings);
    const float extinction = sky->air->fog_density + murk_ceiling(sky, cells);
    const float across = (float)(cells.width - 1);
    const float along = (float)(cells.depth - 1);
    const float diagonal =
        sqrtf(across * across + along * along) * surroundings->geometry->cell_size * 1.0001F;
    /* Over terrain, an eye may be at any height. */
    return !haze_lets_through(sky->air, light, extinction,
                              surroundings->terrain == NULL ? diagonal : INFINITY);
}

/* The least and greatest heights at which cells are looked at. */
struct heights {
    float low;
    float high;
};

static struct heights heights_of_levels(const struct surroundings *around, uint16_t low,
                                        uint16_t high)
{
    const struct terrain *terrain = around->terrain;
    return (struct heights){
        terrain->lowest + (float)low * terrain->level_size + around->target_height,
        terrain->lowest + (float)high * terrain->level_size + around->target_height,
    };
}

static struct heights heights_within(const struct surroundings *around, struct cell_rect rect)
{
    uint16_t low = UINT16_MAX;
    uint16_t high = 0;
    for (size_t z = rect.z; z < rect.z + rect.depth; z++) {
        const uint16_t *levels = &around->terrain->levels[rect.x + z * around->terrain->cells_x];
        for (uint32_t i = 0; i < rect.width; i++) {
            low = MIN_OF(low, levels[i]);
            high = MAX_OF(high, levels[i]);
        }
    }
    return heights_of_levels(around, low, high);
}

static struct cell_rect square_of(struct eye eye)
{
    const uint32_t reach = (uint32_t)sqrtf((float)eye.reach_squared);
    const uint32_t x = eye.cell.x - MIN_OF(eye.cell.x, reach);
    const uint32_t z = eye.cell.z - MIN_OF(eye.cell.z, reach);
    return (struct cell_rect){x, z, eye.cell.x + reach + 1 - x, eye.cell.z + reach + 1 - z};
}

static int32_t farthest_reach(const struct outlook *outlook, bool has_lanterns)
{
    const struct surroundings *around = outlook->around;
    const float y = outlook->eye.y;
    const float top = around->terrain == NULL ? y : heights_of_levels(around, 0, UINT16_MAX).high;
    const struct haze_rays best = {
        .light = has_lanterns ? 1 : fminf(outlook->daylight + outlook->sun, 1),
        .extinction = haze_mean_density(outlook->air, y, top),
        .cell_size = around->geometry->cell_size,
    };
    return haze_reach(outlook->air, best, outlook->eye.reach_squared);
}

static void find_sure_reach(struct outlook *outlook, struct cell_rect rect, float most_murk)
{
    const struct air *air = outlook->air;
    const float y = outlook->eye.y;
    const bool is_foggy = air->fog_density > 0 || air->fog_end > 0 || most_murk > 0;
    const struct heights heights = outlook->around->terrain != NULL && is_foggy
                                       ? heights_within(outlook->around, rect)
                                       : (struct heights){y, y};
    outlook->densest = haze_mean_density(air, y, heights.low);
    outlook->thinnest = haze_mean_density(air, y, heights.high);
    const struct haze_rays worst = {
        .light = outlook->daylight,
        .extinction = outlook->densest + most_murk,
        .rise = fmaxf(fabsf(heights.low - y), fabsf(heights.high - y)),
        .cell_size = outlook->around->geometry->cell_size,
    };
    outlook->sure_squared = haze_reach(air, worst, outlook->eye.reach_squared);
}

static enum fog_status judge(struct outlook *outlook, const struct sky *sky, struct cell_set *seen,
                             bool has_lanterns, bool has_murk)
{
    struct atmosphere *atmosphere = sky->atmosphere;
    const struct cell_rect rect = seen->rect;
    if (outlook->sun > 0) {
        sunlight_aim(&atmosphere->sunlight, sky->air, outlook->around);
        if (sunlight_find(&atmosphere->sunlight, rect, &atmosphere->sunlit) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
        outlook->sunlit = &atmosphere->sunlit;
    }
    if (has_lanterns) {
        if (!ARRAY_RESERVE(&atmosphere->lamplight,
                           (size_t)rect.width * rect.depth + OUTLOOK_LANES) ||
            lanterns_light_view(&atmosphere->lanterns, outlook->around->walls, outlook->eye.cell,
                                seen, atmosphere->lamplight.items) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
        outlook->lamplight = atmosphere->lamplight.items;
    }
    if (has_murk) {
        if (murk_measure(&atmosphere->murk, sky, outlook->around, outlook->eye, seen) != FOG_OK) {
            return FOG_NO_MEMORY;
        }
        outlook->murk = atmosphere->murk.means.items;
    }
    outlook_judge(outlook, seen);
    return FOG_OK;
}

enum fog_status sky_look(const struct sky *sky, const struct surroundings *surroundings,
                         struct eye eye, struct cell_set *seen)
{
    eye.reach_squared = MIN_OF(eye.reach_squared, FIELD_MOST_REACH_CELLS * FIELD_MOST_REACH_CELLS);
    struct outlook outlook = {
        .air = sky->air,
        .around = surroundings,
        .eye = eye,
        .daylight = daylight_of(sky->air, surroundings),
    };
    const bool is_dim = outlook.daylight < 1;
    const bool has_lanterns =
        is_dim && bins_have_any(&sky->atmosphere->lanterns.bins, square_of(eye));
    outlook.sun = is_dim && surroundings->terrain != NULL ? sun_intensity(sky->air) : 0;

    const int32_t farthest = farthest_reach(&outlook, has_lanterns);
    if (farthest < 0) {
        return cell_set_reset(seen, (struct cell_rect){eye.cell.x, eye.cell.z, 1, 1});
    }
    outlook.eye.reach_squared = (uint32_t)farthest;
    const enum fog_status status = field_look(seen, surroundings, outlook.eye);
    if (status != FOG_OK) {
        return status;
    }
    const float most_murk = murk_ceiling(sky, seen->rect);
    find_sure_reach(&outlook, seen->rect, most_murk);
    return outlook.sure_squared == farthest
               ? FOG_OK
               : judge(&outlook, sky, seen, has_lanterns, most_murk > 0);
}
