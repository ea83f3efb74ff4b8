#include "demo/output.h"

#include <err.h>
#include <stdlib.h>

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (memory == NULL) {
        errx(EXIT_FAILURE, "out of memory");
    }
    return memory;
}

FILE *output_open(const char *name)
{
    FILE *file = fopen(name, "w");
    if (file == NULL) {
        err(EXIT_FAILURE, "cannot write %s", name);
    }
    return file;
}

void output_close(FILE *file, const char *name)
{
    if (ferror(file) || fclose(file) != 0) {
        err(EXIT_FAILURE, "cannot write %s", name);
    }
}

void output_png(const char *name, int columns, int rows, uint32_t format, const void *pixels)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)columns,
                       .height = (uint32_t)rows,
                       .format = format,
                       .flags = PNG_IMAGE_FLAG_FAST};
    const int bottom_up = -(int)PNG_IMAGE_ROW_STRIDE(image);
    if (!png_image_write_to_file(&image, name, 0, pixels, bottom_up, NULL)) {
        errx(EXIT_FAILURE, "cannot write %s: %s", name, image.message);
    }
}
