/* The two lists that are typed into one cell or one setting: milestones, and a polygon's points. */
#ifndef FOG_FORMATS_LANDMARK_TEXT_H
#define FOG_FORMATS_LANDMARK_TEXT_H

#include "rules/atlas.h"

enum {
    LIMIT_LANDMARK_XP = 1000000000,
    LIMIT_LANDMARK_METRES = 1000000000,
};

/* "25:100, 50%: 250", in any order, or "none". */
FOG_MUST_USE enum fog_status
landmark_parse_milestones(const char *text, struct milestones *milestones, struct fog_error *error);

/* "0 0, 10 0, 5 8", "0,0; 10,0; 5,8", "(0, 0) (10, 0) (5, 8)" and the like. */
FOG_MUST_USE enum fog_status landmark_parse_points(const char *text,
                                                   float points[2 * LIMIT_POLYGON_POINTS],
                                                   size_t *point_count, struct fog_error *error);

#endif
