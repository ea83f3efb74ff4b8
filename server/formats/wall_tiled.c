/* Finds a Tiled map's extent and the layers that hold its walls and doors. */
#include "formats/wall_tiled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each group comes just before what it holds. */
struct layers {
    struct tiled_layer *items;
    size_t count;
    size_t capacity;
};

double tiled_number(const json_t *node, const char *key)
{
    const json_t *value = json_object_get(node, key);
    return value == NULL || json_is_number(value) ? json_number_value(value) : NAN;
}

const char *tiled_text(const json_t *node, const char *key)
{
    const char *text = json_string_value(json_object_get(node, key));
    return text == NULL ? "" : text;
}

void tiled_blame(const struct tiled *tiled, const struct tiled_layer *layer, const json_t *node)
{
    if (layer != NULL) {
        error_prefix(tiled->error, "layer \"%s\": ", layer->path);
    }
    if (tiled_number(node, "line") > 0) {
        error_prefix(tiled->error, "%s:%.0f: ", tiled->map->path, tiled_number(node, "line"));
    } else {
        error_prefix(tiled->error, "%s: ", tiled->map->path);
    }
}

static bool is_a(const struct tiled_layer *layer, const char *type)
{
    return strcmp(tiled_text(layer->node, "type"), type) == 0;
}

static struct tiled_layer make_layer(const struct tiled *tiled, const struct tiled_layer *group,
                                     const json_t *node)
{
    struct tiled_layer layer = {.node = node, .offset = group->offset};
    snprintf(layer.path, sizeof layer.path, "%.190s%s%.64s", group->path,
             group->path[0] != '\0' ? "/" : "", tiled_text(node, "name"));
    /* On an isometric map an offset only lifts the picture off the ground. */
    if (!tiled->is_isometric) {
        layer.offset.x += tiled_number(node, "offsetx") / tiled->tile_px.x;
        layer.offset.z += tiled_number(node, "offsety") / tiled->tile_px.z;
    }
    return layer;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by LIMIT_WALL_NESTING. */
static enum fog_status list_layers(const struct tiled *tiled, const struct tiled_layer *group,
                                   int nesting, struct layers *layers)
{
    const json_t *children = json_object_get(group->node, "layers");
    for (size_t i = 0; i < json_array_size(children); i++) {
        if (layers->count == LIMIT_WALL_LAYERS || nesting > LIMIT_WALL_NESTING) {
            return error_fail(tiled->error, FOG_OVER_LIMIT,
                              "the limits are %d layers, and groups %d deep; merge some",
                              LIMIT_WALL_LAYERS, LIMIT_WALL_NESTING);
        }
        const struct tiled_layer layer = make_layer(tiled, group, json_array_get(children, i));
        const size_t at = layers->count;
        if (!ARRAY_PUSH(layers, layer)) {
            return error_no_memory(tiled->error);
        }
        const enum fog_status status = list_layers(tiled, &layer, nesting + 1, layers);
        if (status != FOG_OK) {
            return status;
        }
        layers->items[at].end = layers->count;
    }
    return FOG_OK;
}

static enum fog_status read_grid(struct tiled *tiled, const json_t *root)
{
    const char *orientation = tiled_text(root, "orientation");
    tiled->is_isometric = strcasecmp(orientation, "isometric") == 0;
    tiled->tile_px.z = tiled_number(root, "tileheight");
    tiled->tile_px.x = tiled_number(root, tiled->is_isometric ? "tileheight" : "tilewidth");
    if (!json_is_array(json_object_get(root, "layers"))) {
        return error_fail(tiled->error, FOG_INVALID, "it has no layers, so it is not a Tiled map%s",
                          json_object_get(root, "resolution") != NULL
                              ? "; if it is Universal VTT, end its name in .uvtt"
                              : "");
    }
    if (!tiled->is_isometric && orientation[0] != '\0' &&
        strcasecmp(orientation, "orthogonal") != 0) {
        return error_fail(tiled->error, FOG_INVALID,
                          "its orientation is \"%s\", and only orthogonal and isometric maps have "
                          "a square grid; draw the walls on one of those",
                          orientation);
    }
    return tiled->tile_px.x >= 1 && tiled->tile_px.z >= 1
               ? FOG_OK
               : error_fail(tiled->error, FOG_INVALID,
                            "tilewidth and tileheight must be numbers from 1");
}

/* An infinite map reaches from tile (0, 0), or its first chunk if that is before, to its last. */
static enum fog_status read_extent(struct tiled *tiled, const json_t *root,
                                   const struct layers *layers)
{
    struct wall_point *low = &tiled->origin;
    struct wall_point high = {tiled_number(root, "width"), tiled_number(root, "height")};
    for (size_t i = 0; i < layers->count; i++) {
        const json_t *chunks = json_object_get(layers->items[i].node, "chunks");
        for (size_t k = 0; k < json_array_size(chunks); k++) {
            const json_t *chunk = json_array_get(chunks, k);
            const struct wall_point at = {tiled_number(chunk, "x"), tiled_number(chunk, "y")};
            *low = (struct wall_point){fmin(low->x, at.x), fmin(low->z, at.z)};
            high = (struct wall_point){fmax(high.x, at.x + tiled_number(chunk, "width")),
                                       fmax(high.z, at.z + tiled_number(chunk, "height"))};
        }
    }
    if (isnan(high.x) || isnan(high.z)) {
        return error_fail(tiled->error, FOG_INVALID, "the map's width and height must be numbers");
    }
    if (low->x < 0 || low->z < 0) {
        wall_map_warn(tiled->map,
                      "this infinite map starts at tile (%g, %g), so that tile, not (0, 0), is its "
                      "first cell; allow for it in min_x and min_z",
                      low->x, low->z);
    }
    return wall_map_set_size(tiled->map, high.x - low->x, high.z - low->z, tiled->error);
}

/* How many answer to the name. A whole path beats a last part, if the name was given. */
static size_t find_named(const struct layers *layers, const char *name, bool is_given,
                         const struct tiled_layer **found)
{
    size_t count = 0;
    for (int by_name = !is_given; by_name < 2 && count == 0; by_name++) {
        for (size_t i = 0; i < layers->count; i++) {
            const struct tiled_layer *layer = &layers->items[i];
            if (!is_a(layer, "imagelayer") &&
                strcasecmp(by_name ? tiled_text(layer->node, "name") : layer->path, name) == 0) {
                *found = layer;
                count++;
            }
        }
    }
    return count;
}

static enum fog_status refuse_name(const struct tiled *tiled, const struct layers *layers,
                                   const char *key, const char *name, size_t matches)
{
    char list[320] = "none";
    size_t length = 0;
    for (size_t i = 0; i < layers->count && length < sizeof list; i++) {
        const struct tiled_layer *layer = &layers->items[i];
        if (!is_a(layer, "imagelayer")) {
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                       length > 0 ? ", " : "", layer->path);
        }
    }
    return error_fail(tiled->error, matches == 0 ? FOG_NOT_FOUND : FOG_INVALID,
                      "%s layer is called %s; set %s to one of these: %s%s",
                      matches == 0 ? "no" : "more than one", name, key, list,
                      length >= sizeof list ? "..." : "");
}

static enum fog_status find_walls(const struct tiled *tiled, const struct layers *layers,
                                  const char *name, const struct tiled_layer **found)
{
    size_t matches = name != NULL ? find_named(layers, name, true, found)
                                  : find_named(layers, "collision", false, found) +
                                        find_named(layers, "collisions", false, found);
    if (name == NULL && matches == 0) {
        matches = find_named(layers, "walls", false, found);
    }
    return matches == 1
               ? FOG_OK
               : refuse_name(tiled, layers, "walls_layer",
                             name != NULL ? name : "collision, collisions or walls", matches);
}

static enum fog_status find_doors(const struct tiled *tiled, const struct layers *layers,
                                  const char *name, const struct tiled_layer **found)
{
    const char *sought = name != NULL ? name : "doors";
    const size_t matches = find_named(layers, sought, name != NULL, found);
    if (matches > 1 || (matches == 0 && name != NULL)) {
        return refuse_name(tiled, layers, "doors_layer", sought, matches);
    }
    if (*found != NULL && is_a(*found, "tilelayer")) {
        if (name != NULL) {
            return error_fail(tiled->error, FOG_INVALID,
                              "%s is a tile layer; draw doors on an object layer", (*found)->path);
        }
        wall_map_warn(tiled->map, "%s is a tile layer, so it gives no doors; draw them as objects",
                      (*found)->path);
    }
    return FOG_OK;
}

struct choice {
    const struct tiled_layer *walls;
    const struct tiled_layer *doors; /* May be NULL. */
    bool seeks_doors;                /* By their class, on every layer. */
};

static bool is_within(const struct layers *layers, size_t at, const struct tiled_layer *group)
{
    return group != NULL && &layers->items[at] >= group && at < group->end;
}

static enum fog_status read_layer(struct tiled *tiled, const struct layers *layers, size_t at,
                                  struct choice choice)
{
    const struct tiled_layer *layer = &layers->items[at];
    const bool has_walls = is_within(layers, at, choice.walls);
    if (has_walls && is_a(layer, "tilelayer")) {
        return tiled_read_tiles(tiled, layer);
    }
    const json_t *objects = json_object_get(layer->node, "objects");
    enum fog_status status = FOG_OK;
    for (size_t i = 0; i < json_array_size(objects) && status == FOG_OK; i++) {
        const json_t *object = json_array_get(objects, i);
        const bool has_class = strcasecmp(tiled_text(object, "type"), "door") == 0 ||
                               strcasecmp(tiled_text(object, "class"), "door") == 0;
        const bool is_door =
            is_within(layers, at, choice.doors) || (has_class && (has_walls || choice.seeks_doors));
        if (is_door || has_walls) {
            status = tiled_read_object(tiled, layer, object, is_door);
        }
    }
    return status;
}

enum fog_status tiled_read(const struct wall_reader *reader, const json_t *root)
{
    struct tiled tiled = {.map = reader->map, .error = reader->error};
    struct layers layers = {0};
    struct choice choice = {.seeks_doors = reader->options.door_layer == NULL};
    enum fog_status status = read_grid(&tiled, root);
    if (status == FOG_OK) {
        status = list_layers(&tiled, &(struct tiled_layer){.node = root}, 0, &layers);
    }
    if (status == FOG_OK) {
        status = read_extent(&tiled, root, &layers);
    }
    if (status == FOG_OK) {
        status = find_walls(&tiled, &layers, reader->options.layer, &choice.walls);
    }
    if (status == FOG_OK) {
        status = find_doors(&tiled, &layers, reader->options.door_layer, &choice.doors);
    }
    if (status != FOG_OK) {
        tiled_blame(&tiled, NULL, NULL);
    }
    for (size_t i = 0; i < layers.count && status == FOG_OK; i++) {
        status = read_layer(&tiled, &layers, i, choice);
    }
    free(layers.items);
    return status;
}

enum fog_status wall_tmj_read(const struct wall_reader *reader)
{
    json_t *root;
    enum fog_status status = wall_reader_parse_json(reader, &root);
    if (status == FOG_OK) {
        status = tiled_read(reader, root);
        json_decref(root);
    }
    return status;
}
