#include "formats/png_file.h"

#include <png.h>
#include <stdbool.h>

#include "formats/file.h"

_Static_assert(sizeof(struct pixel) == 4, "libpng takes a row of pixels as bytes");

/* libpng's own handler would print to stderr. */
static void on_error(png_structp png, const char *message)
{
    error_set(png_get_error_ptr(png), FOG_IO, "cannot make a PNG: %s", message);
    png_longjmp(png, 1);
}

static bool encode(png_structp png, png_infop info, FILE *file, const struct png_rows *rows)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_init_io(png, file);
    png_set_IHDR(png, info, rows->width, rows->height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Most of a map repeats the row above, so trying every filter only costs time. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(png, info);
    for (uint32_t row = 0; row < rows->height; row++) {
        const struct pixel *pixels = rows->get(rows->context, row, png_get_error_ptr(png));
        if (pixels == NULL) {
            return false;
        }
        png_write_row(png, (png_const_bytep)pixels);
    }
    png_write_end(png, NULL);
    return true;
}

enum fog_status png_file_write(FILE *file, const char *name, const struct png_rows *rows,
                               struct fog_error *error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    enum fog_status status = FOG_OK;
    if (info == NULL) {
        status = error_no_memory(error);
    } else if (!encode(png, info, file, rows)) {
        status = ferror(file) ? file_fail(error, "write", name) : FOG_IO;
    }
    png_destroy_write_struct(&png, &info);
    return status;
}
