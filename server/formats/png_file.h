/* Writes PNG a row at a time, so that a large picture is never in memory whole. */
#ifndef FOG_FORMATS_PNG_FILE_H
#define FOG_FORMATS_PNG_FILE_H

#include <stdio.h>

#include "base/error.h"
#include "render/shade.h"

struct png_rows {
    uint32_t width;
    uint32_t height;
    /* Lends a row until the next call, or fails with NULL. Row 0 is the top. */
    const struct pixel *(*get)(void *context, uint32_t row, struct fog_error *error);
    void *context;
};

/* 8-bit RGBA. `name` is for errors. */
FOG_MUST_USE enum fog_status png_file_write(FILE *file, const char *name,
                                            const struct png_rows *rows, struct fog_error *error);

#endif
