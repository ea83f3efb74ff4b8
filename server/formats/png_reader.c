#include "formats/png_reader.h"

#include <string.h>

struct reading {
    struct bytes file; /* What is yet to be read. */
    const char *path;
    png_pixel_reader *read_pixels;
    void *context;
    struct fog_error *error;
};

static void on_error(png_structp png, const char *message)
{
    const struct reading *reading = png_get_error_ptr(png);
    error_set(reading->error, FOG_INVALID, "%s is not a sound PNG (%s); export it again",
              reading->path, message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and the like, which no reader here applies. */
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

static enum fog_status try_read(png_structp png, png_infop info, struct reading *reading)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return FOG_INVALID;
    }
    png_set_read_fn(png, &reading->file, on_read);
    png_read_info(png, info);
    const enum fog_status status = reading->read_pixels(png, info, reading->context);
    if (status == FOG_OK) {
        png_read_end(png, NULL);
    }
    return status;
}

enum fog_status png_reader_run(struct bytes file, const char *path, png_pixel_reader *read_pixels,
                               void *context, struct fog_error *error)
{
    struct reading reading = {file, path, read_pixels, context, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const enum fog_status status =
        info == NULL ? error_no_memory(error) : try_read(png, info, &reading);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
