#include "client/c/legend.h"

#include <stdlib.h>

static struct legend_entry *find_or_add(struct client_legend *legend, const char *id)
{
    const uint64_t key = table_key_of_text(id);
    struct legend_entry *entry = table_find(&legend->by_id, key);
    if (entry != NULL) {
        return entry;
    }
    entry = calloc(1, sizeof *entry);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (entry == NULL || !ARRAY_RESERVE(&legend->entries, 1) ||
        table_put(&legend->by_id, key, entry) != FOG_OK) {
        free(entry);
        return NULL;
    }
    legend->entries.items[legend->entries.count++] = entry;
    return entry;
}

static bool learn(struct client_legend *legend, size_t layer, const struct snapshot_landmark *sent)
{
    struct legend_entry *entry = find_or_add(legend, sent->id);
    if (entry == NULL) {
        return false;
    }
    entry->sent = *sent;
    entry->layers |= 1U << layer;
    entry->shown = (struct fog_landmark){
        .id = entry->sent.id,
        .name = entry->sent.name,
        .kind = entry->sent.kind,
        .x = sent->x,
        .y = sent->y,
        .z = sent->z,
        .is_region = sent->is_region,
        .is_found = layer == LAYER_OWN ? sent->is_found : entry->shown.is_found,
    };
    legend->changes++;
    return true;
}

static void forget(struct client_legend *legend, size_t layer)
{
    for (size_t i = 0; i < legend->entries.count; i++) {
        struct legend_entry *entry = legend->entries.items[i];
        legend->changes += (entry->layers >> layer) & 1U;
        entry->layers &= ~(1U << layer);
        entry->shown.is_found = entry->shown.is_found && layer != LAYER_OWN;
    }
}

/* Frees those that no layer knows. */
static void sweep(struct client_legend *legend)
{
    size_t kept = 0;
    for (size_t i = 0; i < legend->entries.count; i++) {
        struct legend_entry *entry = legend->entries.items[i];
        if (entry->layers != 0) {
            legend->entries.items[kept++] = entry;
        } else {
            table_remove(&legend->by_id, table_key_of_text(entry->sent.id));
            free(entry);
        }
    }
    legend->entries.count = kept;
}

bool client_legend_apply(struct client_legend *legend, size_t layer,
                         const struct snapshot *snapshot)
{
    if (!snapshot->is_update) {
        forget(legend, layer);
    }
    bool has_room = true;
    for (size_t i = 0; has_room && i < snapshot->landmarks.count; i++) {
        has_room = learn(legend, layer, &snapshot->landmarks.items[i]);
    }
    if (!snapshot->is_update) {
        sweep(legend);
    }
    return has_room;
}

void client_legend_drop(struct client_legend *legend, size_t layer)
{
    forget(legend, layer);
    sweep(legend);
}

void client_legend_free(struct client_legend *legend)
{
    for (size_t i = 0; i < legend->entries.count; i++) {
        free(legend->entries.items[i]);
    }
    free(legend->entries.items);
    table_free(&legend->by_id);
}
