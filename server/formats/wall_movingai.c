/* The Moving AI Lab's .map: a header of `type`, `height` and `width`, then `map` and its rows. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "formats/wall_reader.h"

struct lines {
    const char *rest;
    size_t number;
    const char *text; /* The current line, without the blanks around it. */
    size_t length;
};

/* Passes over blank lines. False at the end. */
static bool next_line(struct lines *lines)
{
    for (lines->length = 0; lines->length == 0 && *lines->rest != '\0'; lines->number++) {
        lines->text = lines->rest + strspn(lines->rest, " \t");
        lines->length = strcspn(lines->text, "\r\n");
        lines->rest = lines->text + lines->length;
        lines->rest += *lines->rest == '\r';
        lines->rest += *lines->rest == '\n';
        while (lines->length > 0 && isblank((unsigned char)lines->text[lines->length - 1])) {
            lines->length--;
        }
    }
    return lines->length > 0;
}

static enum fog_status read_side(const char *key, const char *value, double *side,
                                 struct fog_error *error)
{
    if (!isnan(*side)) {
        return error_fail(error, FOG_INVALID, "%s is given twice; keep one", key);
    }
    return text_to_double(value, side)
               ? FOG_OK
               : error_fail(error, FOG_INVALID, "%s is \"%s\", not a number", key, value);
}

static enum fog_status read_header(struct lines *lines, struct wall_map *map,
                                   struct fog_error *error)
{
    double width = NAN;
    double height = NAN;
    enum fog_status status = FOG_OK;
    while (status == FOG_OK && next_line(lines)) {
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)MIN_OF(lines->length, sizeof key - 1), lines->text);
        char *gap = key + strcspn(key, " \t");
        const char *value = gap + strspn(gap, " \t");
        *gap = '\0';
        if (strcasecmp(key, "map") == 0) {
            return isnan(width) || isnan(height)
                       ? error_fail(error, FOG_INVALID, "height and width must come before map")
                       : wall_map_set_size(map, width, height, error);
        }
        if (strcasecmp(key, "width") == 0) {
            status = read_side(key, value, &width, error);
        } else if (strcasecmp(key, "height") == 0) {
            status = read_side(key, value, &height, error);
        } else if (strcasecmp(key, "type") != 0) {
            status = error_fail(error, FOG_INVALID,
                                "\"%s\" is not in a Moving AI header, whose lines are type, "
                                "height, width and then map",
                                key);
        }
    }
    return status != FOG_OK ? status
                            : error_fail(error, FOG_INVALID,
                                         "the file ends before the line \"map\" and its rows");
}

static enum fog_status read_row(const struct lines *lines, struct wall_map *map, uint32_t z,
                                struct fog_error *error)
{
    const size_t known = strspn(lines->text, ".GSW@OT");
    if (known < lines->length) {
        return error_fail(error, FOG_INVALID,
                          "column %zu is \"%c\"; use . G S or W for open ground, and @ O or T for "
                          "walls",
                          known + 1, lines->text[known]);
    }
    if (lines->length != map->width) {
        return error_fail(error, FOG_INVALID, "this row has %zu cells, but the width is %u",
                          lines->length, map->width);
    }
    for (uint32_t x = 0; x < map->width; x++) {
        const char mark = lines->text[x];
        if ((mark == '@' || mark == 'O' || mark == 'T') &&
            !wall_map_set_solid(map, (struct cell){x, z})) {
            return error_no_memory(error);
        }
    }
    return FOG_OK;
}

enum fog_status wall_movingai_read(const struct wall_reader *reader)
{
    struct wall_map *map = reader->map;
    struct fog_error *error = reader->error;
    struct lines lines = {.rest = (const char *)reader->file.data};
    if (strlen(lines.rest) != reader->file.size) {
        return error_fail(error, FOG_INVALID, "%s is not plain text; save it as ASCII or UTF-8",
                          map->path);
    }
    enum fog_status status = read_header(&lines, map, error);
    for (uint32_t z = 0; z < map->depth && status == FOG_OK; z++) {
        status = next_line(&lines) ? read_row(&lines, map, z, error)
                                   : error_fail(error, FOG_INVALID,
                                                "the file ends after %u rows, but the height is %u",
                                                z, map->depth);
    }
    if (status == FOG_OK && next_line(&lines)) {
        status = error_fail(error, FOG_INVALID, "there are more rows than the height, which is %u",
                            map->depth);
    }
    if (status != FOG_OK) {
        error_prefix(error, "%s:%zu: ", map->path, MAX_OF(lines.number, 1));
    }
    return status;
}
