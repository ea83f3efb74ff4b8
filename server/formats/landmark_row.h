/* One landmark from the text of its fields, whichever kind of file they came from. */
#ifndef FOG_FORMATS_LANDMARK_ROW_H
#define FOG_FORMATS_LANDMARK_ROW_H

#include "formats/csv_table.h"
#include "formats/landmark_file.h"

enum landmark_field {
    LANDMARK_ID,
    LANDMARK_NAME,
    LANDMARK_KIND,
    LANDMARK_SHAPE,
    LANDMARK_POINTS,
    LANDMARK_MILESTONES,
    LANDMARK_X, /* From here on they are numbers. */
    LANDMARK_Y,
    LANDMARK_Z,
    LANDMARK_RADIUS,
    LANDMARK_WIDTH,
    LANDMARK_DEPTH,
    LANDMARK_FLOOR, /* And from here whole ones. */
    LANDMARK_TIER,
    LANDMARK_XP,
    LANDMARK_FIRST_XP,
    LANDMARK_FIELDS,
};

extern const struct csv_column landmark_columns[LANDMARK_FIELDS];

struct landmark_reader {
    const struct scene_plan *plan;
    int64_t first_xp;
    unsigned decimal_habit; /* The file's enum csv_habit, or 0 if it does not show one. */
    char separator;
    const char *unit;      /* "line" or "element". */
    ARRAY(size_t) origins; /* The line or element of each landmark so far. */
    struct table seen;     /* Their keys. */
};

/* A csv_table_visitor whose context is the reader. It adds to the plan's atlas. */
csv_table_visitor landmark_row_read;

FOG_MUST_USE enum fog_status landmark_json_read(struct landmark_reader *reader, const char *path,
                                                struct fog_error *error);

#endif
