#include "render/lettering.h"

#include <stdbool.h>

#include "base/array.h"
#include "render/lettering_font.h"

enum {
    SPACE_DOTS = 3,
    PROBES = 4, /* Along a pixel, to smooth the edges. */
};

void pen_fill(const struct pen *pen, int left, int top, int width, int height, struct pixel colour)
{
    if (pen->row >= top && pen->row < top + height) {
        for (int x = MAX_OF(left, 0); x < MIN_OF(left + width, pen->width); x++) {
            pen->pixels[x] = colour;
        }
    }
}

static bool continues(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

static int take_letter(const char **text)
{
    /* U+00C0 to U+00FF, whose UTF-8 begins with 0xc3. */
    static const char unaccented[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPs"
                                     "aaaaaaaceeeeiiiidnooooo/ouuuuypy";
    const char *start = *text;
    do {
        ++*text;
    } while (continues(**text));
    const int byte = (uint8_t)start[0];
    if (byte == 0xc3 && continues(start[1])) {
        return unaccented[start[1] & 0x3f];
    }
    return byte >= ' ' && byte < FONT_BOX ? byte : FONT_BOX;
}

static bool has_dot(int letter, int x, int y)
{
    const int place = letter - ' ';
    return x >= 0 && x < FONT_COLUMNS && y >= 0 && y < FONT_ROWS &&
           font[place / FONT_LETTERS_A_LINE * FONT_ROWS + y]
               [place % FONT_LETTERS_A_LINE * FONT_COLUMNS + x] == '#';
}

/* In dots, with the gap that follows. */
static int advance_of(int letter)
{
    for (int x = FONT_COLUMNS - 1; x >= 0; x--) {
        for (int y = 0; y < FONT_ROWS; y++) {
            if (has_dot(letter, x, y)) {
                return x + 2;
            }
        }
    }
    return SPACE_DOTS;
}

/* Dots that meet only at a corner are joined, and their outer corners cut, to make a slope. */
static bool has_ink(int letter, int probe_x, int probe_y, int dot)
{
    const int side = dot * PROBES;
    const int x = probe_x / side;
    const int y = probe_y / side;
    const int dx = probe_x % side < side / 2 ? -1 : 1;
    const int dy = probe_y % side < side / 2 ? -1 : 1;
    const int from_corner = MIN_OF(probe_x % side, side - 1 - probe_x % side) +
                            MIN_OF(probe_y % side, side - 1 - probe_y % side);
    const bool is_dot = has_dot(letter, x, y);
    if (from_corner >= side / 2 || has_dot(letter, x + dx, y + dy)) {
        return is_dot;
    }
    const bool is_beside = has_dot(letter, x + dx, y);
    const bool is_above = has_dot(letter, x, y + dy);
    if (!is_dot) {
        return is_beside && is_above;
    }
    return is_beside || is_above ||
           !((has_dot(letter, x + dx, y - dy) && !has_dot(letter, x, y - dy)) ||
             (has_dot(letter, x - dx, y + dy) && !has_dot(letter, x - dx, y)));
}

static uint8_t mix(uint8_t under, uint8_t over, int probes)
{
    return (uint8_t)(under + (over - under) * probes / (PROBES * PROBES));
}

void pen_write(const struct pen *pen, int left, int top, int dot, struct pixel colour,
               const char *text)
{
    const int y = pen->row - top;
    while (y >= 0 && y < FONT_ROWS * dot && *text != '\0') {
        const int letter = take_letter(&text);
        const int width = advance_of(letter) * dot;
        for (int x = MAX_OF(-left, 0); x < MIN_OF(width, pen->width - left); x++) {
            int inked = 0;
            for (int i = 0; i < PROBES * PROBES; i++) {
                inked += has_ink(letter, x * PROBES + i % PROBES, y * PROBES + i / PROBES, dot);
            }
            struct pixel *pixel = &pen->pixels[left + x];
            *pixel = (struct pixel){mix(pixel->red, colour.red, inked),
                                    mix(pixel->green, colour.green, inked),
                                    mix(pixel->blue, colour.blue, inked), UINT8_MAX};
        }
        left += width;
    }
}

int lettering_width(const char *text, int dot)
{
    int dots = 0;
    while (*text != '\0') {
        dots += advance_of(take_letter(&text));
    }
    return MAX_OF(dots - 1, 0) * dot;
}
