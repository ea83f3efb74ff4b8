/* Has the daemon count a heat map, and fetches it with the ground that it lies on. */
#ifndef FOGCTL_HEAT_SURVEY_H
#define FOGCTL_HEAT_SURVEY_H

#include <math.h>

#include "fogctl/connection.h"
#include "render/frame.h"
#include "render/heat_sheet.h"

/* The caller sets the first two, and zeroes the rest. */
struct heat_survey {
    const struct invocation *invocation;
    struct connection *connection;
    struct geometry geometry;
    struct extent extent; /* What --crop asks for, and otherwise the whole scene. */
    json_t *count;        /* The answer of the call `heatmap`. */
    struct heat_sheet sheet;
    struct heat_findings findings;
    json_t *landmarks;
};

/* Learns the geometry and the extent. */
FOG_MUST_USE enum fog_status heat_survey_plan(struct heat_survey *survey, struct fog_error *error);

/* The rest, showing its progress on a terminal. The extent must touch the scene. */
FOG_MUST_USE enum fog_status heat_survey_run(struct heat_survey *survey, struct fog_error *error);

/* For --json, and for printing. */
json_t *heat_survey_describe(const struct heat_survey *survey);

void heat_survey_free(struct heat_survey *survey);

/* To the millimetre, which hides a float32's noise. Adding 0 turns -0 into 0. */
static inline double heat_round_metres(double metres)
{
    return round(metres * 1000) / 1000 + 0.0;
}

#endif
