/* What a game's backend would ask the daemon about its players. These block. */
#ifndef FOG_FOGLOAD_OFFICE_H
#define FOG_FOGLOAD_OFFICE_H

#include "fogload/player.h"

/* Gives each its token, and an older, faster one to each cheater that wants it. */
FOG_MUST_USE enum fog_status office_mint_tokens(struct stage *stage, struct player *players,
                                                size_t count, struct fog_error *error);

/* Sets each one's `listed`. */
FOG_MUST_USE enum fog_status office_read_suspects(struct stage *stage, struct player *players,
                                                  size_t count, struct fog_error *error);

#endif
