/* What is owed for a map that has been restored from a snapshot. */
#ifndef FOG_WORLD_ARREARS_H
#define FOG_WORLD_ARREARS_H

#include "world/earnings.h"

/*
 * Pays for the ground and the found landmarks that the ledger lacks. What a reset let the character
 * keep counts as its own again, and is not paid twice. The map must be loaded.
 */
void arrears_pay(struct earnings *earnings, const struct snapshot *snapshot);

#endif
