/*
 * One floor's lights and fog volumes, and what they and the air leave in sight.
 *
 * A cell that walls and terrain do not hide is in sight when the transmittance along the ray, times
 * one minus the distance fog's opacity, times the light on the cell, is at least 0.05.
 */
#ifndef FOG_WEATHER_ATMOSPHERE_H
#define FOG_WEATHER_ATMOSPHERE_H

#include "sight/field.h"
#include "sight/way.h"
#include "weather/features.h"
#include "weather/layer.h"

/* It keeps what it has worked out, so even looking changes it. */
struct atmosphere;

/* Borrows the geometry. NULL if out of memory. */
struct atmosphere *atmosphere_create(const struct geometry *geometry);

/* Allows NULL. */
void atmosphere_destroy(struct atmosphere *atmosphere);

/*
 * Each takes a checked one, in place of any of that key, which is not 0. These and the next two
 * widen `changed` to hold the cells whose light or fog may now differ. The result of looking does
 * not depend on the order in which things were put.
 */
FOG_MUST_USE enum fog_status atmosphere_put_light(struct atmosphere *atmosphere, uint64_t key,
                                                  struct point place, const struct light *light,
                                                  struct cell_rect *changed);
FOG_MUST_USE enum fog_status atmosphere_put_volume(struct atmosphere *atmosphere, uint64_t key,
                                                   struct point place,
                                                   const struct fog_volume *volume,
                                                   struct cell_rect *changed);

/* Does nothing if there is no light or volume of that key. */
void atmosphere_remove(struct atmosphere *atmosphere, uint64_t key, struct cell_rect *changed);

void atmosphere_follow_walls(struct atmosphere *atmosphere, struct cell_rect walls,
                             struct cell_rect *changed);

/* One floor's weather as it is now. All of it is borrowed. */
struct sky {
    const struct air *air;
    struct atmosphere *atmosphere;
    const struct layer *layers[LIMIT_LAYERS];
};

/* False only if it hides no cell of the rectangle from any other. */
bool sky_hinders(const struct sky *sky, const struct surroundings *surroundings,
                 struct cell_rect cells);

/* field_look, less what fog and darkness hide. With no terrain, rays are level at the eye's y. */
FOG_MUST_USE enum fog_status sky_look(const struct sky *sky,
                                      const struct surroundings *surroundings, struct eye eye,
                                      struct cell_set *seen);

/* A cell as it is seen from above. Colours are linear red, green and blue. */
struct sky_sample {
    float light;           /* What sight uses: from 0 to 1. */
    float light_colour[3]; /* The sum of the lights, not clamped. */
    float glow[3];         /* What they add to the fog there. */
    float extinction;      /* Per metre, at eye height: height fog, volumes and layers. */
    float haze_colour[3];  /* Of those, each by its share. */
};

/* Samples every `step`th cell of the rectangle, along both axes, row by row. */
FOG_MUST_USE enum fog_status sky_sample(const struct sky *sky,
                                        const struct surroundings *surroundings,
                                        struct cell_rect cells, uint32_t step,
                                        struct sky_sample *samples);

#endif
