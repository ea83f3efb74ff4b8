/* Putting a config into effect. */
#ifndef FOG_ADMIN_SETTINGS_H
#define FOG_ADMIN_SETTINGS_H

#include "admin/admin.h"

/* The config's scenes must be stored already. It fails only for want of memory. */
FOG_MUST_USE enum fog_status settings_apply(const struct config *config, struct engine *engine,
                                            struct trust *trust, struct fog_error *error);

/*
 * Applies the host's config and the keyring again, while serving. Returns how many peers it
 * dismissed because the key that let them in is gone.
 */
size_t settings_refresh(struct admin *admin);

#endif
