/* Reading the commands that change an instance. */
#ifndef FOG_PROTOCOL_FITTINGS_H
#define FOG_PROTOCOL_FITTINGS_H

#include "protocol/ground.h"

enum fog_status fittings_read_door(const struct reading *reading, const Fog__SetDoor *door);
enum fog_status fittings_read_wall(const struct reading *reading, const Fog__SetWall *wall);
enum fog_status fittings_read_ward(const struct reading *reading, const Fog__SetWard *ward);

#endif
