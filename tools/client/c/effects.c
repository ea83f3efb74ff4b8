#include "client/c/effects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void free_steps(const struct client_steps *steps)
{
    for (size_t i = 0; i < steps->layer_count; i++) {
        free(steps->layers[i]);
    }
    free(steps->run_starts);
}

static void clear_stage(struct client_staged_effects *staged)
{
    for (size_t i = 0; i < staged->layer_count; i++) {
        buffer_free(&staged->layers[i].values);
    }
    free(staged->layers);
    *staged = (struct client_staged_effects){0};
}

void client_effects_free(struct client_effects *effects)
{
    free_steps(&effects->held);
    clear_stage(&effects->staged);
}

const struct client_effect *client_effects_find(const struct client_steps *steps, const char *name)
{
    for (size_t i = 0; i < steps->layer_count; i++) {
        if (strcmp(steps->layers[i]->name, name) == 0) {
            return steps->layers[i];
        }
    }
    return NULL;
}

void client_effects_stage_nothing(struct client_effects *effects)
{
    clear_stage(&effects->staged);
    effects->staged.is_given = true;
}

static enum fog_status stage_layer(struct client_staged_effects *staged,
                                   const Fog__LayerValues *part, struct fog_error *error)
{
    size_t at = 0;
    while (at < staged->layer_count && strcmp(staged->layers[at].name, part->layer) != 0) {
        at++;
    }
    if (at == CLIENT_LAYERS || text_check_name(part->layer, "layer name", NULL) != FOG_OK) {
        return error_fail(error, FOG_PROTOCOL,
                          "the daemon sent a layer with no proper name, or more than %d layers",
                          CLIENT_LAYERS);
    }
    if (part->values.len > FOG_MAX_EFFECT_VALUES - staged->value_count) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the view's layers have more than %d values; watch it without effects",
                          FOG_MAX_EFFECT_VALUES);
    }
    if (staged->layers == NULL &&
        (staged->layers = calloc(CLIENT_LAYERS, sizeof *staged->layers)) == NULL) {
        return error_no_memory(error);
    }
    struct client_staged_layer *layer = &staged->layers[at];
    text_copy(layer->name, sizeof layer->name, part->layer);
    staged->layer_count = MAX_OF(staged->layer_count, at + 1);
    staged->value_count += part->values.len;
    buffer_append(&layer->values, part->values.data, part->values.len);
    return layer->values.failed ? error_no_memory(error) : FOG_OK;
}

enum fog_status client_effects_stage(struct client_effects *effects, const Fog__Effects *part,
                                     struct fog_error *error)
{
    struct client_staged_effects *staged = &effects->staged;
    staged->is_given = true;
    staged->step = part->step;
    staged->step_ms = part->step_ms;
    enum fog_status status = FOG_OK;
    for (size_t i = 0; status == FOG_OK && i < part->n_layers; i++) {
        status = stage_layer(staged, part->layers[i], error);
    }
    return status;
}

enum fog_status client_effects_check(const struct client_effects *effects, uint64_t cell_count,
                                     struct fog_error *error)
{
    for (size_t i = 0; i < effects->staged.layer_count; i++) {
        const struct client_staged_layer *layer = &effects->staged.layers[i];
        if (layer->values.size != cell_count) {
            return error_fail(error, FOG_PROTOCOL,
                              "the daemon sent %zu values of \"%s\" for %" PRIu64 " visible cells",
                              layer->values.size, layer->name, cell_count);
        }
    }
    return FOG_OK;
}

/* There must be at least one. It stops at the first that is not. */
static bool is_zero(const uint8_t *values, size_t count)
{
    return values[0] == 0 && memcmp(values, values + 1, count - 1) == 0;
}

/* How one state follows another. */
struct change {
    const struct client_steps *held;
    const struct client_visible *before;
    const struct client_visible *after;
    bool has_same_cells;
    bool is_continuous; /* The same place, and no earlier step: there is something to blend from. */
    bool is_new_step;
};

/* For the cells that are in both sets, copies their values, or zeros if `from` is NULL. */
static void carry_over(const struct change *change, const uint8_t *from, uint8_t *to)
{
    const struct client_visible *before = change->before;
    const struct client_visible *after = change->after;
    size_t from_at = 0;
    for (size_t i = 0, j = 0; i < before->runs.count && j < after->runs.count;) {
        const struct fog_run old = before->runs.items[i];
        const struct fog_run new = after->runs.items[j];
        const uint64_t old_end = (uint64_t)old.first + old.count;
        const uint64_t new_end = (uint64_t) new.first + new.count;
        const uint32_t first = MAX_OF(old.first, new.first);
        const uint64_t end = MIN_OF(old_end, new_end);
        if (first < end && from == NULL) {
            memset(to + (first - new.first), 0, end - first);
        } else if (first < end) {
            memcpy(to + (first - new.first), from + from_at + (first - old.first), end - first);
        }
        if (old_end <= new_end) {
            from_at += before->runs.items[i++].count;
        } else {
            to += after->runs.items[j++].count;
        }
    }
}

/* `values` is NULL for a layer that has gone, and may still have to fade. */
static bool add_layer(const struct change *change, const char *name, const uint8_t *values,
                      struct client_steps *next)
{
    const size_t count = (size_t)change->after->cell_count;
    struct client_effect *layer = calloc(1, sizeof *layer + 2 * count);
    if (layer == NULL) {
        return false;
    }
    text_copy(layer->name, sizeof layer->name, name);
    layer->later = layer->earlier + count;
    /* A cell that has just come into sight has no past, so it starts as it is. */
    if (values != NULL) {
        memcpy(layer->earlier, values, count);
        memcpy(layer->later, values, count);
    }
    const struct client_effect *old = client_effects_find(change->held, name);
    if (change->is_continuous) {
        const uint8_t *past = old == NULL ? NULL : change->is_new_step ? old->later : old->earlier;
        carry_over(change, past, layer->earlier);
    }
    if (is_zero(layer->earlier, 2 * count)) {
        free(layer);
    } else {
        next->layers[next->layer_count++] = layer;
    }
    return true;
}

static bool add_layers(const struct change *change, const struct client_staged_effects *staged,
                       struct client_steps *next)
{
    bool is_added = true;
    for (size_t i = 0; is_added && i < staged->layer_count; i++) {
        is_added = add_layer(change, staged->layers[i].name, staged->layers[i].values.data, next);
    }
    /* A fade is not worth ending the view for: one that has no room is cut short. */
    for (size_t i = 0; is_added && i < change->held->layer_count; i++) {
        const char *name = change->held->layers[i]->name;
        if (next->layer_count < CLIENT_LAYERS && client_effects_find(next, name) == NULL &&
            (next->layer_count + 1) * change->after->cell_count <= FOG_MAX_EFFECT_VALUES) {
            is_added = add_layer(change, name, NULL, next);
        }
    }
    return is_added;
}

static bool index_runs(const struct client_visible *visible, struct client_steps *next)
{
    next->run_starts = calloc(visible->runs.count, sizeof *next->run_starts);
    for (size_t i = 1; next->run_starts != NULL && i < visible->runs.count; i++) {
        next->run_starts[i] = next->run_starts[i - 1] + visible->runs.items[i - 1].count;
    }
    return next->run_starts != NULL;
}

/* Whether some layer of `steps` has later values that `other` does not share. */
static bool stands_apart(const struct change *change, const struct client_steps *steps,
                         const struct client_steps *other)
{
    for (size_t i = 0; i < steps->layer_count; i++) {
        const struct client_effect *layer = steps->layers[i];
        const struct client_effect *twin = client_effects_find(other, layer->name);
        const size_t count = (size_t)(layer->later - layer->earlier);
        if (twin != NULL && change->has_same_cells ? memcmp(layer->later, twin->later, count) != 0
                                                   : !is_zero(layer->later, count)) {
            return true;
        }
    }
    return false;
}

static int compare_layers(const void *a, const void *b)
{
    return strcmp((*(struct client_effect *const *)a)->name,
                  (*(struct client_effect *const *)b)->name);
}

bool client_effects_prepare(const struct client_effects *effects,
                            const struct client_visible *before, const struct client_visible *after,
                            int64_t now_ms, struct client_steps *next)
{
    const struct client_steps *held = &effects->held;
    const struct client_staged_effects *staged = &effects->staged;
    *next = *held;
    next->is_news = false;
    if (!staged->is_given && (held->layer_count == 0 || before == after)) {
        return true;
    }
    const bool has_same_cells = !client_visible_compare(before, after, &(struct cell_rect){0});
    if (!staged->is_given && has_same_cells) {
        return true;
    }
    *next = (struct client_steps){.step = staged->is_given ? staged->step : held->step,
                                  .step_ms = staged->is_given ? staged->step_ms : held->step_ms};
    const struct change change = {
        .held = held,
        .before = before,
        .after = after,
        .has_same_cells = has_same_cells,
        .is_continuous = client_visible_is_same_place(before, after) && next->step >= held->step,
        .is_new_step = next->step != held->step,
    };
    next->arrived_ms = change.is_continuous && !change.is_new_step ? held->arrived_ms : now_ms;
    if ((after->cell_count > 0 && !add_layers(&change, staged, next)) ||
        (next->layer_count > 0 && !index_runs(after, next))) {
        free_steps(next);
        return false;
    }
    qsort((void *)next->layers, next->layer_count, sizeof *next->layers, compare_layers);
    next->is_news = stands_apart(&change, next, held) || stands_apart(&change, held, next);
    return true;
}

void client_effects_abandon(const struct client_effects *effects, const struct client_steps *next)
{
    if (next->run_starts != effects->held.run_starts) {
        free_steps(next);
    }
}

bool client_effects_commit(struct client_effects *effects, const struct client_steps *next,
                           struct fog_view_info *info)
{
    if (next->run_starts != effects->held.run_starts) {
        free_steps(&effects->held);
    }
    effects->held = *next;
    clear_stage(&effects->staged);
    for (size_t i = 0; i < next->layer_count; i++) {
        effects->names[i] = next->layers[i]->name;
    }
    info->step = next->step;
    info->step_ms = next->step_ms;
    info->step_arrived_ms = next->arrived_ms;
    info->layers = effects->names;
    info->layer_count = next->layer_count;
    return next->is_news;
}
