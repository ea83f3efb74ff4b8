/*
 * Where an atlas's landmarks are. Only the atlas's own files use this.
 *
 * Each floor has a few layers: one of points, and the rest of regions of like size. A layer cuts
 * the ground that its landmarks span into about as many buckets as it has landmarks. Landmarks are
 * sorted by layer, row and column, so a row of buckets is one run of landmarks and of skip bits.
 */
#ifndef FOG_RULES_ATLAS_INDEX_H
#define FOG_RULES_ATLAS_INDEX_H

#include "rules/atlas.h"

struct box {
    float min_x;
    float min_z;
    float max_x;
    float max_z;
};

struct axis {
    float origin;
    float buckets_per_metre;
    uint32_t count;
};

struct layer {
    struct box span; /* Of its landmarks' x and z. */
    float margin;    /* No region reaches further than this from its x and z. */
    bool has_regions;
    bool has_goals;
    struct axis columns;
    struct axis rows;
    uint32_t *starts; /* Each bucket's first landmark, and then the layer's end. */
};

struct atlas_index {
    struct geometry geometry;
    ARRAY(struct layer) layers;
    uint32_t first_layers[LIMIT_FLOORS + 1];
    /* One of each for every landmark, so that a search need not touch the landmarks. */
    struct pin {
        float x;
        float z;
    } * pins;
    struct box *boxes;
    struct cell_rect *bounds;
};

/* It never falls as the place rises, so rounding cannot hide a landmark from a search. */
static inline uint32_t axis_find_bucket(const struct axis *axis, float place)
{
    const float bucket = (place - axis->origin) * axis->buckets_per_metre;
    const float last = (float)(axis->count - 1);
    const float above = bucket > 0 ? bucket : 0;
    return (uint32_t)(above < last ? above : last);
}

struct box atlas_box_of(const struct landmark *landmark);

/* Sorts the landmarks and sets the index, which must be freed even on failure. */
FOG_MUST_USE bool atlas_index_build(struct atlas *atlas, const struct geometry *geometry);
void atlas_index_free(struct atlas_index *index);

#endif
