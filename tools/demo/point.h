/* A position on the ground in metres, or a direction along it. */
#ifndef FOG_DEMO_POINT_H
#define FOG_DEMO_POINT_H

#include <math.h>

struct point {
    float x, z;
};

static inline float metres_between(struct point from, struct point to)
{
    return hypotf(to.x - from.x, to.z - from.z);
}

#endif
