/* Files in the current folder, and memory. Any failure ends the program with a message. */
#ifndef FOG_DEMO_OUTPUT_H
#define FOG_DEMO_OUTPUT_H

#include <png.h>
#include <stdint.h>
#include <stdio.h>

/* Zeroed. */
void *must_allocate(size_t count, size_t size);

FILE *output_open(const char *name);
void output_close(FILE *file, const char *name);

/* `format` is a PNG_FORMAT. The pixels begin at the least Z, and the file has +Z up. */
void output_png(const char *name, int columns, int rows, uint32_t format, const void *pixels);

#endif
