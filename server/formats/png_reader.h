/* Runs libpng over a file in memory, and turns its faults into errors. */
#ifndef FOG_FORMATS_PNG_READER_H
#define FOG_FORMATS_PNG_READER_H

#include <png.h>

#include "base/buffer.h"
#include "base/error.h"

/* The header has been read. libpng may jump out of it, so what it allocates goes in `context`. */
typedef enum fog_status png_pixel_reader(png_structp png, png_infop info, void *context);

/* `path` is for errors. */
FOG_MUST_USE enum fog_status png_reader_run(struct bytes file, const char *path,
                                            png_pixel_reader *read_pixels, void *context,
                                            struct fog_error *error);

#endif
