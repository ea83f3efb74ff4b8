#include "admin/prospect.h"

#include <stdlib.h>

#include "weather/haze.h"

/* Puts each cell of the field that is not visible into one of the other sets. */
static enum fog_status sort_hidden(struct cell_set sets[PROSPECT_KINDS],
                                   const struct cell_set *field, const struct outlook *outlook)
{
    const struct cell_rect rect = field->rect;
    struct sky_sample *samples = calloc((size_t)rect.width * rect.depth, sizeof *samples);
    if (samples == NULL || cell_set_reset(&sets[PROSPECT_DARK], rect) != FOG_OK ||
        cell_set_reset(&sets[PROSPECT_OBSCURED], rect) != FOG_OK ||
        sky_sample(&outlook->sky, &outlook->surroundings, rect, 1, samples) != FOG_OK) {
        free(samples);
        return FOG_NO_MEMORY;
    }
    for (uint32_t i = 0; i < rect.width * rect.depth; i++) {
        const struct cell cell = {rect.x + i % rect.width, rect.z + i / rect.width};
        if (cell_set_has(field, cell) && !cell_set_has(&sets[PROSPECT_VISIBLE], cell)) {
            const bool is_dark = samples[i].light < HAZE_THRESHOLD;
            cell_set_add_run(&sets[is_dark ? PROSPECT_DARK : PROSPECT_OBSCURED], cell, 1);
        }
    }
    free(samples);
    return FOG_OK;
}

enum fog_status prospect_take(struct prospect *prospect, const struct outlook *outlook,
                              struct eye eye)
{
    struct cell_set sets[PROSPECT_KINDS] = {0};
    struct cell_set field = {0};
    enum fog_status status = glance_from(outlook, eye, &sets[PROSPECT_VISIBLE]);
    if (status == FOG_OK && outlook->sky.air != NULL) {
        status = field_look(&field, &outlook->surroundings, eye);
        if (status == FOG_OK && cell_set_count(&field) > cell_set_count(&sets[PROSPECT_VISIBLE])) {
            status = sort_hidden(sets, &field, outlook);
        }
    }
    for (enum prospect_kind kind = 0; kind < PROSPECT_KINDS; kind++) {
        if (status == FOG_OK) {
            status = cell_set_list(&sets[kind], outlook->surroundings.geometry->cells_x,
                                   &prospect->runs[kind]);
        }
        cell_set_free(&sets[kind]);
    }
    cell_set_free(&field);
    return status;
}

void prospect_free(struct prospect *prospect)
{
    for (enum prospect_kind kind = 0; kind < PROSPECT_KINDS; kind++) {
        free(prospect->runs[kind].items);
    }
}
