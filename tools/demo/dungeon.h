/* The dungeon: a plan in squares, and the files that describe it. */
#ifndef FOG_DEMO_DUNGEON_H
#define FOG_DEMO_DUNGEON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "demo/point.h"

enum {
    DUNGEON_COLUMNS = 56,
    DUNGEON_ROWS = 35,
    SQUARE_METRES = 2
};

/* The plan's mark for a square. Row 0 is at the least Z, and beyond the plan is rock. */
char dungeon_mark(int column, int row);
bool dungeon_is_solid(int column, int row);
struct point dungeon_middle(int column, int row);

/* Writes the dungeon's files, and its part of the config. */
void dungeon_write(uint32_t seed, FILE *config);

void dungeon_picture_write(uint32_t seed, const char *name);

#endif
