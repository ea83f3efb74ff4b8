/* How scenes look, as calls give it. */
#ifndef FOG_ADMIN_SCENERY_H
#define FOG_ADMIN_SCENERY_H

#include "admin/request.h"

/* The members of `scenes` that are about images and the palette. */
json_t *json_scenery(const struct scene_rules *rules);

#endif
