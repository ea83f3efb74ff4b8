/* Reading the commands that give ground or take it away. */
#ifndef FOG_PROTOCOL_GROUND_H
#define FOG_PROTOCOL_GROUND_H

#include "protocol/commands.h"

/* What a command is being read for. */
struct reading {
    const struct claims *claims;
    const struct hub *hub;
    struct order *order;
    struct fog_error *error;
};

enum fog_status ground_read_grant(const struct reading *reading, const Fog__Grant *grant);
enum fog_status ground_read_copy(const struct reading *reading, const Fog__Copy *copy);
enum fog_status ground_read_import(const struct reading *reading, const Fog__Import *import);
enum fog_status ground_read_reset(const struct reading *reading, const Fog__Reset *reset);
enum fog_status ground_read_restore(const struct reading *reading, const Fog__Restore *restore);

/* Both set the order's. `what` is "character" or "group". */
FOG_MUST_USE enum fog_status reading_scene(const struct reading *reading, const char *name);
FOG_MUST_USE enum fog_status reading_id(const struct reading *reading, const char *what, int64_t id,
                                        int64_t *field);

#endif
