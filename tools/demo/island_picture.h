/* The island from above: sea, shore, meadow and rock in a low sun, with roads, woods and roofs. */
#ifndef FOG_DEMO_ISLAND_PICTURE_H
#define FOG_DEMO_ISLAND_PICTURE_H

#include "demo/ways.h"

void island_picture_write(const struct island *island, const struct ways *ways, const char *name);

#endif
