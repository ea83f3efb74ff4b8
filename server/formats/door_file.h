/* A CSV list of doors, for wall maps whose format has none. docs/config.md has the columns. */
#ifndef FOG_FORMATS_DOOR_FILE_H
#define FOG_FORMATS_DOOR_FILE_H

#include "rules/rules.h"

/* Adds them to the plan's layout, each cut out of the walls under it. */
FOG_MUST_USE enum fog_status door_file_read(const char *path, const struct scene_plan *plan,
                                            struct fog_error *error);

#endif
