/* Turns what matters of a Tiled .tmx into the tree that a .tmj holds. */
#include <expat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "formats/wall_tiled.h"

enum {
    MOST_DEPTH = LIMIT_WALL_NESTING + 16 /* Room for the elements within a layer. */
};

/* How an element joins the node of the element around it. */
enum role {
    ROLE_ITEM,   /* A node of its own, in the list `key`. */
    ROLE_LAYER,  /* A node in "layers", whose type is `key`. */
    ROLE_MERGED, /* Its attributes and children are the outer node's. */
    ROLE_FLAG,   /* Sets `key` to true. */
    ROLE_POINTS, /* Sets `key` to its points. */
    ROLE_TILE,
};

/* Any other element, such as a tileset, is passed over with all that it holds. */
static const struct element {
    const char *name;
    enum role role;
    const char *key;
} elements[] = {
    {"tile", ROLE_TILE, "data"},
    {"layer", ROLE_LAYER, "tilelayer"},
    {"objectgroup", ROLE_LAYER, "objectgroup"},
    {"group", ROLE_LAYER, "group"},
    {"data", ROLE_MERGED, NULL},
    {"chunk", ROLE_ITEM, "chunks"},
    {"object", ROLE_ITEM, "objects"},
    {"properties", ROLE_MERGED, NULL},
    {"property", ROLE_ITEM, "properties"},
    {"ellipse", ROLE_FLAG, "ellipse"},
    {"text", ROLE_FLAG, "text"},
    {"polygon", ROLE_POINTS, "polygon"},
    {"polyline", ROLE_POINTS, "polyline"},
};

struct tmx {
    XML_Parser parser;
    json_t *root;
    json_t *nodes[MOST_DEPTH]; /* Of each open element, borrowed. NULL if it is passed over. */
    size_t depth;
    size_t values;
    struct buffer text; /* Since the last tag. */
    enum fog_status status;
    struct fog_error *error;
};

static void stop(struct tmx *tmx, enum fog_status status)
{
    tmx->status = status;
    XML_StopParser(tmx->parser, XML_FALSE);
}

/* These two take the value and lend it back. NULL, and the parser stopped, if out of memory. */
static json_t *set(struct tmx *tmx, json_t *node, const char *key, json_t *value)
{
    if (json_object_set_new(node, key, value) != 0) {
        stop(tmx, error_no_memory(tmx->error));
        return NULL;
    }
    if (++tmx->values > LIMIT_WALL_VALUES) {
        stop(tmx, error_fail(tmx->error, FOG_OVER_LIMIT,
                             "it holds more than the limit of %d values; split the map",
                             LIMIT_WALL_VALUES));
    }
    return value;
}

static json_t *append(struct tmx *tmx, json_t *node, const char *key, json_t *value)
{
    json_t *list = json_object_get(node, key);
    if (!json_is_array(list)) {
        list = set(tmx, node, key, json_array());
    }
    if (json_array_append_new(list, value) != 0) {
        stop(tmx, error_no_memory(tmx->error));
        return NULL;
    }
    tmx->values++;
    return value;
}

static json_t *number_or_text(const char *text)
{
    double number;
    return text_to_double(text, &number) ? json_real(number) : json_string(text);
}

static void copy_attributes(struct tmx *tmx, json_t *node, const char **attributes)
{
    for (; attributes[0] != NULL && tmx->status == FOG_OK; attributes += 2) {
        const bool is_name = strcmp(attributes[0], "name") == 0;
        set(tmx, node, attributes[0],
            is_name ? json_string(attributes[1]) : number_or_text(attributes[1]));
    }
}

static const char *find_attribute(const char **attributes, const char *name, const char *usual)
{
    for (; attributes[0] != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return usual;
}

static void read_points(struct tmx *tmx, json_t *node, const char *key, const char *text)
{
    set(tmx, node, key, json_array());
    for (text += strspn(text, " "); *text != '\0' && tmx->status == FOG_OK;) {
        char *comma;
        const double x = strtod(text, &comma);
        char *end = comma;
        const double y = comma > text && *comma == ',' ? strtod(comma + 1, &end) : NAN;
        if (!isfinite(x) || !isfinite(y) || end == comma + 1) {
            stop(tmx,
                 error_fail(tmx->error, FOG_INVALID,
                            "points must be pairs such as \"0,0 32,16\", not \"%.24s\"", text));
            return;
        }
        json_t *point = append(tmx, node, key, json_object());
        set(tmx, point, "x", json_real(x));
        set(tmx, point, "y", json_real(y));
        text = end + strspn(end, " ");
    }
}

static json_t *fill(struct tmx *tmx, json_t *node, const char **attributes)
{
    copy_attributes(tmx, node, attributes);
    set(tmx, node, "line", json_real((double)XML_GetCurrentLineNumber(tmx->parser)));
    return node;
}

/* Yields the node that the element's children join, if any. */
static json_t *join(struct tmx *tmx, json_t *outer, const struct element *element,
                    const char **attributes)
{
    json_t *node = NULL;
    switch (element->role) {
    case ROLE_ITEM:
        return fill(tmx, append(tmx, outer, element->key, json_object()), attributes);
    case ROLE_LAYER:
        node = fill(tmx, append(tmx, outer, "layers", json_object()), attributes);
        set(tmx, node, "type", json_string(element->key));
        break;
    case ROLE_MERGED:
        copy_attributes(tmx, outer, attributes);
        return outer;
    case ROLE_FLAG:
        set(tmx, outer, element->key, json_true());
        break;
    case ROLE_POINTS:
        read_points(tmx, outer, element->key, find_attribute(attributes, "points", ""));
        break;
    case ROLE_TILE:
        append(tmx, outer, element->key, number_or_text(find_attribute(attributes, "gid", "0")));
        break;
    }
    return node;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct tmx *tmx = context;
    json_t *node = NULL;
    if (tmx->depth == MOST_DEPTH || tmx->values > LIMIT_WALL_VALUES) {
        stop(tmx, error_fail(tmx->error, FOG_OVER_LIMIT,
                             "the limits are %d values, and groups %d deep; merge layers, and set "
                             "the tile layer format to CSV or Base64",
                             LIMIT_WALL_VALUES, LIMIT_WALL_NESTING));
        return;
    }
    if (tmx->depth == 0 && strcmp(name, "map") != 0) {
        stop(tmx, error_fail(tmx->error, FOG_INVALID, "this is a <%s>, not a Tiled <map>", name));
        return;
    }
    if (tmx->depth == 0) {
        node = fill(tmx, tmx->root, attributes);
        set(tmx, node, "layers", json_array());
    }
    json_t *outer = tmx->depth > 0 ? tmx->nodes[tmx->depth - 1] : NULL;
    for (size_t i = 0; outer != NULL && i < COUNT_OF(elements); i++) {
        if (strcmp(name, elements[i].name) == 0) {
            node = join(tmx, outer, &elements[i], attributes);
            break;
        }
    }
    tmx->nodes[tmx->depth++] = node;
    buffer_consume(&tmx->text, tmx->text.size);
}

static void on_text(void *context, const char *text, int length)
{
    struct tmx *tmx = context;
    buffer_append(&tmx->text, text, (size_t)length);
}

static void on_end(void *context, const char *name)
{
    struct tmx *tmx = context;
    if (tmx->status != FOG_OK) {
        return;
    }
    json_t *node = tmx->nodes[--tmx->depth];
    const bool is_data = strcmp(name, "data") == 0;
    if (node != NULL && (is_data || strcmp(name, "chunk") == 0) &&
        json_object_get(node, "data") == NULL && json_object_get(node, "chunks") == NULL) {
        buffer_append(&tmx->text, "", 1);
        if (is_data && tiled_number(tmx->root, "infinite") == 1) {
            set(tmx, node, "chunks", json_array());
        } else {
            set(tmx, node, "data", tmx->text.failed ? NULL : json_string((char *)tmx->text.data));
        }
    }
    buffer_consume(&tmx->text, tmx->text.size);
}

/* Older versions of Tiled name a DTD, which is never fetched. None declares anything itself. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    struct tmx *tmx = context;
    if (has_declarations) {
        stop(tmx, error_fail(tmx->error, FOG_INVALID,
                             "its DOCTYPE has declarations, such as entities, which are not read; "
                             "save it from Tiled again"));
    }
}

static enum fog_status parse(struct tmx *tmx, const struct wall_reader *reader)
{
    XML_SetUserData(tmx->parser, tmx);
    XML_SetElementHandler(tmx->parser, on_start, on_end);
    XML_SetCharacterDataHandler(tmx->parser, on_text);
    XML_SetStartDoctypeDeclHandler(tmx->parser, on_doctype);
    if (XML_Parse(tmx->parser, (const char *)reader->file.data, (int)reader->file.size, XML_TRUE) !=
            XML_STATUS_OK &&
        tmx->status == FOG_OK) {
        tmx->status = error_fail(tmx->error, FOG_INVALID,
                                 "this is not sound XML in UTF-8 (%s); save it from Tiled again",
                                 XML_ErrorString(XML_GetErrorCode(tmx->parser)));
    }
    if (tmx->status != FOG_OK) {
        error_prefix(tmx->error, "%s:%lu: ", reader->map->path,
                     XML_GetCurrentLineNumber(tmx->parser));
    }
    return tmx->status;
}

enum fog_status wall_tmx_read(const struct wall_reader *reader)
{
    struct tmx tmx = {
        .parser = XML_ParserCreate(NULL), .root = json_object(), .error = reader->error};
    enum fog_status status =
        tmx.parser == NULL || tmx.root == NULL ? error_no_memory(tmx.error) : parse(&tmx, reader);
    XML_ParserFree(tmx.parser);
    buffer_free(&tmx.text);
    if (status == FOG_OK) {
        status = tiled_read(reader, tmx.root);
    }
    json_decref(tmx.root);
    return status;
}
