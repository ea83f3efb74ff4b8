/* Asks the daemon for a scene's walls. It blocks. */
#ifndef FOG_FOGLOAD_SURVEY_H
#define FOG_FOGLOAD_SURVEY_H

#include "fogload/calls.h"
#include "fogload/ground.h"

/*
 * Fills in a zeroed ground, given the scene's entry in the answer to `scenes`, for the floor at
 * height 0. Its walls stay NULL if that has none. Free it whether or not this succeeds.
 */
FOG_MUST_USE enum fog_status survey_ground(struct ground *ground, struct line *line,
                                           const json_t *scene, struct fog_error *error);

/* The rectangle and cells of such an entry. */
struct geometry survey_geometry(const json_t *scene);

/* Its floor at height 0, where simulated explorers are. */
uint32_t survey_floor(const json_t *scene);

#endif
