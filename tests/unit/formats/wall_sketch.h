/* Wall maps placed on a scene of their own size, and drawn as text. */
#ifndef FOG_TESTS_WALL_SKETCH_H
#define FOG_TESTS_WALL_SKETCH_H

#include <stdlib.h>

#include "formats/wall_file.h"
#include "support/test.h"

struct sketch {
    struct layout *layout;
    const struct walls *walls;
    const char *warnings; /* One a line. */
};

/* The scene starts at (-10, 20), and its cells are 2 m. Release the layout afterwards. */
static inline struct sketch sketch_place(const char *path, struct wall_options options,
                                         struct wall_placement placement)
{
    struct fog_error error;
    struct wall_map map;
    ASSERT_OK(wall_file_read(path, &options, &map, &error));
    const double side = 2 * (placement.scale == 0 ? 1 : placement.scale);
    struct geometry geometry = {-10, 20, (float)(map.width * side), (float)(map.depth * side),
                                .cell_size = 2};
    ASSERT_OK(geometry_complete(&geometry, &error));
    struct sketch sketch = {.layout = layout_create(), .warnings = ""};
    ASSERT_OK(wall_map_place(&map, placement, &geometry, 0, sketch.layout, &error));
    sketch.walls = sketch.layout->walls[0];
    for (size_t i = 0; i < map.warnings.count; i++) {
        sketch.warnings = test_format("%s%s\n", sketch.warnings, map.warnings.items[i].message);
    }
    wall_map_free(&map);
    return sketch;
}

static inline struct sketch sketch_at(const char *path, double scale)
{
    return sketch_place(path, (struct wall_options){0}, (struct wall_placement){.scale = scale});
}

/* Rows from z = 0, each ended by a space: # solid, | and - a low X and Z edge, + both. */
static inline const char *sketch_finish(struct sketch sketch)
{
    const struct walls *walls = sketch.walls;
    char *text = test_format("%*s", (int)((walls->cells_x + 1) * walls->cells_z), "");
    for (uint32_t z = 0; z < walls->cells_z; z++) {
        for (uint32_t x = 0; x < walls->cells_x; x++) {
            const struct cell cell = {x, z};
            text[z * (walls->cells_x + 1) + x] =
                ".|-+####"[walls_have(walls, WALL_LOW_X, cell) +
                           2 * walls_have(walls, WALL_LOW_Z, cell) +
                           4 * walls_have(walls, WALL_SOLID, cell)];
        }
    }
    layout_release(sketch.layout);
    return text;
}

static inline const char *sketch_text(const char *name, const char *text)
{
    return sketch_finish(sketch_at(test_write(name, text), 1));
}

/* Lets tests write JSON with single quotes. */
static inline const char *sketch_json(char *text)
{
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return text;
}

static inline size_t sketch_count_solid(struct sketch sketch)
{
    size_t count = 0;
    for (const char *at = sketch_finish(sketch); *at != '\0'; at++) {
        count += *at == '#';
    }
    return count;
}

static inline void sketch_refuses(const char *name, const char *text, enum fog_status status,
                                  const char *part)
{
    struct fog_error error;
    struct wall_map map;
    ASSERT_FAILS(wall_file_read(test_write(name, text), NULL, &map, &error), status, part);
    ASSERT_CONTAINS(error.message, name);
    ck_assert_ptr_null(map.path);
}

#endif
