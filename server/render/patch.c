/* Turns each explored sample of the planes into a surface. */
#include "render/patch.h"

#include <math.h>
#include <stdlib.h>

#include "render/patch_links.h"

#define GROUND_TONE 0.5F
#define TERRAIN_TONE 0.6F
#define RELIEF 1.5F /* Slopes are drawn this much steeper, as map makers do. */

static struct oklab colour_at(const uint8_t *rgb)
{
    return oklab_from_pixel((struct pixel){rgb[0], rgb[1], rgb[2], 255});
}

static float level_at(const struct patch *patch, int x, int z)
{
    const uint8_t *bytes = &patch->planes->height[2 * patch_index(patch, x, z)];
    return (float)(bytes[0] | bytes[1] << 8);
}

static float slope_along(const struct patch *patch, int x, int z, int dx, int dz)
{
    const int ahead = patch_is_explored(patch, x + dx, z + dz);
    const int behind = patch_is_explored(patch, x - dx, z - dz);
    const float rise = level_at(patch, x + ahead * dx, z + ahead * dz) -
                       level_at(patch, x - behind * dx, z - behind * dz);
    const float spacing = (float)patch->frame->step * patch->frame->geometry.cell_size;
    return rise * patch->planes->level_size / (ahead && behind ? 2 * spacing : spacing);
}

/* The sun stands 45 degrees up, at the top left. High ground is lighter too. */
static float tone_at(const struct patch *patch, int x, int z)
{
    if (patch->planes->height == NULL) {
        return GROUND_TONE;
    }
    const float along_x = RELIEF * slope_along(patch, x, z, 1, 0);
    const float along_z = RELIEF * slope_along(patch, x, z, 0, 1);
    const float level_sun = sqrtf(0.5F);
    const float sun =
        (level_sun + (along_x - along_z) / 2) / sqrtf(1 + along_x * along_x + along_z * along_z);
    return TERRAIN_TONE + 0.7F * (fmaxf(sun, 0) - level_sun) +
           0.3F * (level_at(patch, x, z) / UINT16_MAX - 0.5F);
}

static float visible_at(const struct patch *patch, int index)
{
    return patch->planes->visible ? (float)patch->planes->visible[index] / 255 : 0;
}

/* Haze has its own colour where lights shine on it, takes on theirs, and is dim elsewhere. */
static void add_haze(const struct patch *patch, int index, float share, struct surface *surface)
{
    const struct minimap_planes *planes = patch->planes;
    /* Half as deep as it is given, so that haze that can be seen through shows the ground. */
    const float opacity = share * (1 - sqrtf(1 - (float)planes->haze[4 * index + 3] / 255));
    if (opacity <= surface->opacity) {
        return;
    }
    struct oklab colour = colour_at(&planes->haze[4 * index]);
    const struct oklab glow =
        planes->glow ? colour_at(&planes->glow[3 * index]) : (struct oklab){0};
    colour.lightness = 0.15F + colour.lightness * (0.5F + 0.35F * glow.lightness);
    surface->opacity = opacity;
    surface->haze = (struct oklab){colour.lightness * opacity, (colour.a + glow.a * 0.4F) * opacity,
                                   (colour.b + glow.b * 0.4F) * opacity};
}

/* What the samples around one have, as far as they are linked to it. */
struct around {
    float explored; /* The share that is not unexplored. */
    float visible;
    float most_visible;
};

static struct around look_around(const struct patch *patch, int x, int z)
{
    struct around sum = {0};
    float total = 0;
    for (int dz = -1; dz <= 1; dz++) {
        for (int dx = -1; dx <= 1; dx++) {
            const enum link link = patch_link(patch, x, z, dx, dz);
            const float weight = (float)((2 - abs(dx)) * (2 - abs(dz)));
            total += link == LINK_NONE ? 0 : weight;
            if (link == LINK_OPEN) {
                const float visible = visible_at(patch, patch_index(patch, x + dx, z + dz));
                sum.explored += weight;
                sum.visible += weight * visible;
                sum.most_visible = fmaxf(sum.most_visible, visible);
            }
        }
    }
    return (struct around){sum.explored / total, sum.visible / sum.explored, sum.most_visible};
}

static void add_weather(const struct patch *patch, int x, int z, float near_view,
                        struct surface *surface)
{
    const struct minimap_planes *planes = patch->planes;
    const int index = patch_index(patch, x, z);
    if (planes->light != NULL && near_view > 0) {
        surface->light = colour_at(&planes->light[3 * index]);
    }
    if (planes->haze == NULL || near_view == 0) {
        return;
    }
    add_haze(patch, index, near_view, surface);
    /* Haze too thick to see into would otherwise be black, like any unexplored ground. */
    const int sides[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 4 && !patch_has_wall(patch, x, z, MINIMAP_SOLID); i++) {
        if (patch_link(patch, x, z, sides[i][0], sides[i][1]) == LINK_UNEXPLORED) {
            add_haze(patch, patch_index(patch, x + sides[i][0], z + sides[i][1]),
                     visible_at(patch, index), surface);
        }
    }
}

static struct surface surface_at(const struct patch *patch, int x, int z)
{
    const int index = patch_index(patch, x, z);
    const float fog = (float)patch->planes->fog[index] / CELL_UNEXPLORED;
    const struct around around = look_around(patch, x, z);
    /* Ground in view stays bright until nearly the end of the reveal's fade. */
    struct surface surface = {.explored = 1 - powf(fog, 2 + 3 * around.visible),
                              .visible = visible_at(patch, index),
                              .tone = tone_at(patch, x, z),
                              .light = {1, 0, 0}};
    if (patch->frame->step > 1) {
        /* A trail may be a small part of its sample, and must still show. */
        surface.explored = 0.4F + 0.6F * surface.explored;
        surface.visible = fminf(surface.visible / (1 - fog), 1);
    } else if (patch->frame->scale >= 2) {
        /* This takes the steps out of slanting edges, and leaves each cell on its own side. */
        surface.visible =
            surface.visible > 0 ? fmaxf(around.visible, 0.6F) : fminf(around.visible, 0.4F);
        if (!patch_has_wall(patch, x, z, MINIMAP_SOLID)) {
            surface.explored *= fmaxf(2 * around.explored - 1, 0.35F);
        }
    }
    add_weather(patch, x, z, around.most_visible, &surface);
    return surface;
}

enum fog_status patch_make(struct patch *patch, const struct picture_frame *frame,
                           const struct minimap_planes *planes)
{
    *patch = (struct patch){.planes = planes,
                            .frame = frame,
                            .columns = (int)((planes->cells.width - 1) / frame->step + 1),
                            .rows = (int)((planes->cells.depth - 1) / frame->step + 1)};
    patch->surfaces = calloc((size_t)patch->columns * (size_t)patch->rows, sizeof(struct surface));
    if (patch->surfaces == NULL) {
        return FOG_NO_MEMORY;
    }
    for (int z = 0; z < patch->rows; z++) {
        for (int x = 0; x < patch->columns; x++) {
            if (patch_is_explored(patch, x, z)) {
                patch->surfaces[patch_index(patch, x, z)] = surface_at(patch, x, z);
            }
        }
    }
    return FOG_OK;
}

void patch_free(struct patch *patch)
{
    free(patch->surfaces);
}
