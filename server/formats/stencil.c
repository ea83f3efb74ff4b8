#include "formats/stencil.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

struct picture {
    const char *path;
    struct bytes file; /* What is yet to be read. */
    enum stencil_shade shade;
    uint32_t width;
    uint32_t height;
    uint8_t *row; /* RGBA. */
    uint8_t *bits;
    struct fog_error *error;
};

static void on_error(png_structp png, const char *message)
{
    const struct picture *picture = png_get_error_ptr(png);
    error_set(picture->error, FOG_INVALID, "%s is not a sound PNG (%s); export it again",
              picture->path, message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and the like, which a stencil does without. */
static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep data, size_t size)
{
    struct bytes *file = png_get_io_ptr(png);
    if (size > file->size) {
        png_error(png, "it ends too soon");
    }
    if (size > 0) {
        memcpy(data, file->data, size);
        file->data += size;
        file->size -= size;
    }
}

static void read_row(png_structp png, struct picture *picture, uint32_t row)
{
    /* A pass of an interlaced file fills only its own pixels. The rest stay transparent. */
    memset(picture->row, 0, (size_t)picture->width * 4);
    png_read_row(png, picture->row, NULL);
    const bool wants_light = picture->shade == STENCIL_LIGHT;
    for (size_t x = 0; x < picture->width; x++) {
        const uint8_t *pixel = &picture->row[x * 4];
        const bool is_light = 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] >= 128 * 1000;
        const size_t at = (size_t)row * picture->width + x;
        picture->bits[at / 8] |= (uint8_t)((is_light == wants_light && pixel[3] >= 128) << at % 8);
    }
}

static enum fog_status read_pixels(png_structp png, png_infop info, struct picture *picture)
{
    png_set_read_fn(png, &picture->file, on_read);
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    if ((uint64_t)picture->width * picture->height > LIMIT_STENCIL_PIXELS) {
        return error_fail(picture->error, FOG_OVER_LIMIT,
                          "%s is %u x %u pixels, and the limit is %d in all; scale it down",
                          picture->path, picture->width, picture->height, LIMIT_STENCIL_PIXELS);
    }
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->row = calloc(picture->width, 4);
    picture->bits = calloc((size_t)picture->width * picture->height / 8 + 1, 1);
    if (picture->row == NULL || picture->bits == NULL) {
        return error_no_memory(picture->error);
    }
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t row = 0; row < picture->height; row++) {
            read_row(png, picture, row);
        }
    }
    png_read_end(png, NULL);
    return FOG_OK;
}

static enum fog_status try_read_pixels(png_structp png, png_infop info, struct picture *picture)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return FOG_INVALID;
    }
    return read_pixels(png, info, picture);
}

enum fog_status stencil_decode(struct bytes file, const char *path, enum stencil_shade shade,
                               struct stencil *stencil, struct fog_error *error)
{
    struct picture picture = {.path = path, .file = file, .shade = shade, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &picture, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const enum fog_status status =
        info == NULL ? error_no_memory(error) : try_read_pixels(png, info, &picture);
    png_destroy_read_struct(&png, &info, NULL);
    free(picture.row);
    if (status == FOG_OK) {
        *stencil = (struct stencil){picture.width, picture.height, picture.bits};
    } else {
        free(picture.bits);
    }
    return status;
}
