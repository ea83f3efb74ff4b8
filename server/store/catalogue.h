/* The stored scenes. Their geometry is kept so that no config can change what a map means. */
#ifndef FOG_STORE_CATALOGUE_H
#define FOG_STORE_CATALOGUE_H

#include "store/database.h"
#include "world/scenes.h"

/* Adds each to `scenes`, inactive. A failure is left in the database. */
void catalogue_read(struct database *database, struct scenes *scenes);

/*
 * Stores the plans' scenes, all or none, with new ones taking the next ids in order. Other geometry
 * for a stored scene is refused, unless `may_reshape` and nobody has been there.
 */
FOG_MUST_USE enum fog_status catalogue_write(struct database *writer,
                                             const struct scene_plan *plans, size_t count,
                                             bool may_reshape, struct fog_error *error);

/* Stores the config's name for the realm, if it has one, so that backups carry it. */
FOG_MUST_USE enum fog_status catalogue_name_realm(struct database *writer, const char *name,
                                                  struct fog_error *error);

#endif
