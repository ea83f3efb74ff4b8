#include "formats/mask_file.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "formats/file.h"

struct picture {
    const char *path;
    const struct geometry *geometry;
    struct buffer file;
    uint32_t width;
    uint32_t height;
    uint8_t *row;  /* RGBA. */
    uint8_t *bits; /* One a pixel, from the top left: set if it is explorable. */
    struct fog_error *error;
};

static void on_error(png_structp png, const char *message)
{
    const struct picture *picture = png_get_error_ptr(png);
    error_set(picture->error, FOG_INVALID, "%s is not a sound PNG (%s); export it again",
              picture->path, message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and the like, which a mask does without. */
static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep data, size_t size)
{
    struct buffer *file = png_get_io_ptr(png);
    if (size > file->size) {
        png_error(png, "it ends too soon");
    }
    if (size > 0) {
        memcpy(data, file->data, size);
        buffer_consume(file, size);
    }
}

/* The last cells may overhang the scene. A picture made from the grid includes that overhang. */
static bool follows_cells(const struct picture *picture)
{
    const struct geometry *geometry = picture->geometry;
    return picture->width % geometry->cells_x == 0 &&
           picture->height == (uint64_t)(picture->width / geometry->cells_x) * geometry->cells_z;
}

static enum fog_status check_size(const struct picture *picture)
{
    const struct geometry *geometry = picture->geometry;
    if ((uint64_t)picture->width * picture->height > LIMIT_MASK_PIXELS) {
        return error_fail(picture->error, FOG_OVER_LIMIT,
                          "%s is %u x %u pixels, and the limit is %d in all; scale it down",
                          picture->path, picture->width, picture->height, LIMIT_MASK_PIXELS);
    }
    /* One side may have been rounded to a whole pixel. */
    const double skew =
        fabs((double)picture->width * geometry->depth - (double)picture->height * geometry->width);
    if (!follows_cells(picture) && skew >= fmaxf(geometry->width, geometry->depth)) {
        return error_fail(picture->error, FOG_INVALID,
                          "%s is %u x %u pixels, but the scene is %u x %u cells (%g x %g m); crop "
                          "or pad it to the same aspect",
                          picture->path, picture->width, picture->height, geometry->cells_x,
                          geometry->cells_z, geometry->width, geometry->depth);
    }
    return FOG_OK;
}

static void read_row(png_structp png, struct picture *picture, uint32_t row)
{
    /* A pass of an interlaced file fills only its own pixels. The rest stay transparent. */
    memset(picture->row, 0, (size_t)picture->width * 4);
    png_read_row(png, picture->row, NULL);
    for (size_t x = 0; x < picture->width; x++) {
        const uint8_t *pixel = &picture->row[x * 4];
        const bool is_light = 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] >= 128 * 1000;
        const size_t at = (size_t)row * picture->width + x;
        picture->bits[at / 8] |= (uint8_t)((is_light && pixel[3] >= 128) << at % 8);
    }
}

static enum fog_status read_pixels(png_structp png, png_infop info, struct picture *picture)
{
    png_set_read_fn(png, &picture->file, on_read);
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    const enum fog_status status = check_size(picture);
    if (status != FOG_OK) {
        return status;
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

static enum fog_status decode(struct picture *picture)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, picture, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const enum fog_status status =
        info == NULL ? error_no_memory(picture->error) : try_read_pixels(png, info, picture);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

static size_t pixel_under(uint32_t cell, double pixels_per_cell, uint32_t pixels)
{
    const size_t pixel = (size_t)((cell + 0.5) * pixels_per_cell);
    return MIN_OF(pixel, pixels - 1);
}

static enum fog_status fill_mask(const struct picture *picture, struct mask *mask)
{
    const struct geometry *geometry = picture->geometry;
    const bool is_exact = follows_cells(picture);
    const double size = geometry->cell_size;
    const double scale_x = picture->width / (is_exact ? geometry->cells_x : geometry->width / size);
    const double scale_z =
        picture->height / (is_exact ? geometry->cells_z : geometry->depth / size);
    bool has_any = false;
    for (uint32_t z = 0; z < geometry->cells_z; z++) {
        const size_t row = picture->height - 1 - pixel_under(z, scale_z, picture->height);
        for (uint32_t x = 0, run = 0; x <= geometry->cells_x; x++) {
            const size_t at = row * picture->width + pixel_under(x, scale_x, picture->width);
            if (x < geometry->cells_x && (picture->bits[at / 8] >> at % 8 & 1) != 0) {
                run++;
            } else if (run > 0) {
                if (mask_add_run(mask, (struct cell){x - run, z}, run) != FOG_OK) {
                    return error_no_memory(picture->error);
                }
                has_any = true;
                run = 0;
            }
        }
    }
    return has_any
               ? FOG_OK
               : error_fail(picture->error, FOG_INVALID,
                            "%s leaves nothing explorable; paint the ground that can be reached "
                            "white and opaque",
                            picture->path);
}

enum fog_status mask_file_read(const char *path, const struct geometry *geometry,
                               struct mask **mask, struct fog_error *error)
{
    if ((uint64_t)geometry->cells_x * geometry->cells_z > LIMIT_MASK_PIXELS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "a scene with a mask may have %d cells, and this has %u x %u; raise "
                          "cell_size",
                          LIMIT_MASK_PIXELS, geometry->cells_x, geometry->cells_z);
    }
    struct picture picture = {.path = path, .geometry = geometry, .error = error};
    enum fog_status status = file_read(path, LIMIT_MASK_FILE_BYTES, &picture.file, error);
    if (status == FOG_OK) {
        status = decode(&picture);
    }
    if (status == FOG_OK) {
        struct mask *made = mask_create(geometry);
        status = made == NULL ? error_no_memory(error) : fill_mask(&picture, made);
        if (status == FOG_OK) {
            *mask = made;
        } else if (made != NULL) {
            mask_destroy(made);
        }
    }
    buffer_free(&picture.file);
    free(picture.row);
    free(picture.bits);
    return status;
}
