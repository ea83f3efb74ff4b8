#include "world/notes.h"

#include <stdlib.h>

static size_t index_of(const struct atlas *atlas, const struct landmark *landmark)
{
    return (size_t)(landmark - atlas->landmarks.items);
}

/* A landmark that has left the atlas stays discovered, in case it comes back. */
static bool note(struct notes *notes, const struct atlas *atlas, uint64_t key)
{
    if (key % 2 == 0) {
        return ARRAY_PUSH(&notes->milestones, key);
    }
    const struct landmark *landmark = table_find(&atlas->by_key, key);
    if (landmark != NULL) {
        const size_t i = index_of(atlas, landmark);
        notes->found[i / 64] |= UINT64_C(1) << i % 64;
    }
    return true;
}

struct notes *notes_get(struct scene_progress *progress, const struct scene *scene)
{
    if (progress->notes != NULL && progress->notes->atlas_version == scene->atlas_version) {
        return progress->notes;
    }
    notes_discard(progress);
    const struct atlas *atlas = scene->plan.rules.atlas;
    const size_t bytes =
        sizeof(struct notes) + (atlas->landmarks.count / 64 + 1) * sizeof(uint64_t);
    if ((progress->notes = calloc(1, bytes)) == NULL) {
        return NULL;
    }
    progress->notes->atlas_version = scene->atlas_version;
    progress->notes->bytes = bytes;
    for (size_t i = 0; progress->notes != NULL && i < progress->discoveries.count; i++) {
        if (!note(progress->notes, atlas, progress->discoveries.items[i].key)) {
            notes_discard(progress);
        }
    }
    return progress->notes;
}

void notes_discard(struct scene_progress *progress)
{
    if (progress->notes != NULL) {
        free(progress->notes->milestones.items);
        free(progress->notes);
        progress->notes = NULL;
    }
}

bool notes_have_found(const struct notes *notes, const struct atlas *atlas,
                      const struct landmark *landmark)
{
    const size_t i = index_of(atlas, landmark);
    return notes != NULL && (notes->found[i / 64] >> i % 64 & 1);
}

bool notes_have_reached(const struct notes *notes, uint64_t milestone_key)
{
    for (size_t i = 0; i < notes->milestones.count; i++) {
        if (notes->milestones.items[i] == milestone_key) {
            return true;
        }
    }
    return false;
}

bool notes_add(struct scene_progress *progress, const struct atlas *atlas,
               struct discovery discovery)
{
    progress->is_unsaved = true;
    return ARRAY_PUSH(&progress->discoveries, discovery) &&
           note(progress->notes, atlas, discovery.key);
}

uint64_t notes_floor_key(uint32_t floor)
{
    return (uint64_t)floor + 1;
}

uint64_t notes_milestone_key(uint64_t goal, uint32_t percent)
{
    return goal << 8 | percent << 1;
}

uint64_t notes_milestone_cells(uint64_t explorable_cells, uint32_t percent)
{
    return MAX_OF((explorable_cells * percent + 99) / 100, 1);
}
