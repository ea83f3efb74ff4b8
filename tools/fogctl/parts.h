/* Queues a .fow file or a snapshot, in several parts if it is too large for a frame. */
#ifndef FOGCTL_PARTS_H
#define FOGCTL_PARTS_H

#include <fog.h>

#include "wire/snapshot.h"

/* The character may be 0, as for fog_import. */
FOG_MUST_USE enum fog_status parts_import(struct fog_client *client, int64_t character,
                                          uint32_t floor, struct bytes file,
                                          struct fog_error *error);

/*
 * `as_signed` is the snapshot with the realm's signature, or empty if it has none. Without that, or
 * in parts, it goes on the admin's word, so the caller must have verified it.
 */
FOG_MUST_USE enum fog_status parts_restore(struct fog_client *client,
                                           const struct snapshot *snapshot, struct bytes as_signed,
                                           struct fog_error *error);

#endif
