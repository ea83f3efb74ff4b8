/* Where a character can get to on a walled floor with every door open, and what is sealed off. */
#ifndef FOG_FORMATS_CONFIG_SURVEY_H
#define FOG_FORMATS_CONFIG_SURVEY_H

#include "formats/config_layout.h"
#include "formats/config_start.h"
#include "grid/cell_set.h"
#include "grid/completion.h"

/* Zeroed for a floor with no walls. */
struct survey {
    bool is_walled;
    bool has_starts;
    /* What counts for completion: the ground that the starts reach, or with none all that is open.
     */
    struct cell_set ground;
    uint64_t hidden_cells; /* Those that are neither that ground nor cleared from it. */
    /* What is not sealed: the ground that the starts reach, or with none the largest open area. */
    struct cell_set reached;
    struct cell_set in_sight; /* That, and the faces of its walls. */
};

/* Refuses a start that is off the grid or in a wall, and warns of the floor's sealed areas. */
FOG_MUST_USE enum fog_status survey_floor(struct survey *survey, struct scene_build *build,
                                          const struct starts *starts, uint32_t floor,
                                          struct fog_error *error);

/* Even after a failure. */
void survey_free(struct survey *survey);

#endif
