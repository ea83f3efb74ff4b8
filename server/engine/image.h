/* Copying what has changed in a character into a commit. */
#ifndef FOG_ENGINE_IMAGE_H
#define FOG_ENGINE_IMAGE_H

#include "engine/requests.h"

/* The character must hold every record up to `record`. It counts as saved from then on. */
FOG_MUST_USE enum fog_status image_save(const struct world *world, struct character *character,
                                        uint64_t record, struct commit *commit);

#endif
