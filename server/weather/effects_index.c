/* Finding emitters and triggers by id, by name and by place. */
#include <stdlib.h>

#include "base/text.h"
#include "weather/effects_state.h"

struct family *family_join(struct effects *effects, const char *name)
{
    const uint64_t key = table_key_of_text(name);
    struct family *family = table_find(&effects->families, key);
    if (family == NULL) {
        family = calloc(1, sizeof *family);
        if (family == NULL || table_put(&effects->families, key, family) != FOG_OK) {
            free(family);
            return NULL;
        }
        family->key = key;
        list_init(&family->members);
    }
    family->users++;
    return family;
}

void family_leave(struct effects *effects, struct family *family)
{
    if (family != NULL && --family->users == 0) {
        table_remove(&effects->families, family->key);
        free(family);
    }
}

struct lot *lot_ensure(struct effects *effects, uint32_t floor, uint64_t key)
{
    struct lot *lot = table_find(&effects->lots[floor], key);
    if (lot == NULL) {
        lot = calloc(1, sizeof *lot);
        if (lot == NULL || table_put(&effects->lots[floor], key, lot) != FOG_OK) {
            free(lot);
            return NULL;
        }
        for (size_t layer = 0; layer < LIMIT_LAYERS; layer++) {
            list_init(&lot->triggers[layer]);
        }
    }
    return lot;
}

void lot_drop_if_empty(struct effects *effects, uint32_t floor, uint64_t key)
{
    struct lot *lot = table_find(&effects->lots[floor], key);
    if (lot != NULL && lot->emitters.count == 0 && lot->trigger_count == 0) {
        table_remove(&effects->lots[floor], key);
        free(lot->emitters.items);
        free(lot);
    }
}

void *placed_find(const struct effects *effects, enum kept_kind kind, const char *id)
{
    return table_find(&effects->placed[kind], table_key_of_text(id));
}

enum fog_status placed_add(struct effects *effects, enum kept_kind kind, struct keeping *keeping,
                           const char *id)
{
    text_copy(keeping->id, sizeof keeping->id, id);
    return table_put(&effects->placed[kind], table_key_of_text(keeping->id), keeping);
}

void placed_remove(struct effects *effects, enum kept_kind kind, struct keeping *keeping)
{
    if (keeping->is_stored && !ARRAY_PUSH(&effects->gone, part_name_of(kind, keeping->id))) {
        effects->is_broken = true;
    }
    link_remove(&keeping->unsaved);
    table_remove(&effects->placed[kind], table_key_of_text(keeping->id));
}
