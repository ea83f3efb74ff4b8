/* The call that gives part of a scene's overhead image, and what `scenes` says of its looks. */
#include "admin/scenery.h"

#include <stdlib.h>

#include "admin/handlers.h"
#include "admin/site.h"
#include "admin/window.h"
#include "rules/scenery.h"

static json_t *describe_colour(uint32_t colour)
{
    return json_sprintf("#%06x", colour);
}

static json_t *describe_ramp(const struct scenery_ramp *ramp)
{
    json_t *colours = json_array();
    for (size_t i = 0; i < ramp->count; i++) {
        colours = json_append(colours, describe_colour(ramp->colours[i]));
    }
    return colours;
}

json_t *json_scenery(const struct scene_rules *rules)
{
    uint32_t width = 0;
    uint32_t depth = 0;
    json_t *floors = json_array();
    for (uint32_t floor = 0; rules->scenery != NULL && floor < rules->floor_count; floor++) {
        const struct pyramid *image = rules->scenery->images[floor];
        if (image != NULL) {
            width = MAX_OF(width, image->levels[0].width);
            depth = MAX_OF(depth, image->levels[0].depth);
            floors = json_append(floors, json_integer(floor));
        }
    }
    const struct scenery_palette *palette = scenery_get_palette(rules->scenery);
    return json_pack("{s:b, s:o, s:i, s:i, s:{s:o, s:o, s:o, s:o, s:b}}", "has_image", width > 0,
                     "image_floors", floors, "image_width", (int)width, "image_depth", (int)depth,
                     "palette", "visible", describe_ramp(&palette->visible), "explored",
                     describe_ramp(&palette->explored), "unexplored",
                     describe_colour(palette->unexplored), "character",
                     describe_colour(palette->character), "dither", palette->dithers);
}

struct print {
    struct scenery *scenery; /* Held, since a reload may come while it is drawn. */
    uint32_t floor;
    struct pyramid_crop crop;
};

static enum fog_status read_crop(struct request *request)
{
    struct site site;
    float x = 0;
    float z = 0;
    float width = 0;
    float depth = 0;
    int64_t columns = 0;
    int64_t rows = 0;
    struct print *print;
    if (site_read(request, &site) != FOG_OK ||
        request_float(request, "x", REQUIRED, &x) != FOG_OK ||
        request_float(request, "z", REQUIRED, &z) != FOG_OK ||
        request_float(request, "width", REQUIRED, &width) != FOG_OK ||
        request_float(request, "depth", REQUIRED, &depth) != FOG_OK ||
        request_integer(request, "columns", REQUIRED, 1, LIMIT_WINDOW_SIDE, &columns) != FOG_OK ||
        request_integer(request, "rows", REQUIRED, 1, LIMIT_WINDOW_SIDE, &rows) != FOG_OK ||
        (print = request_allocate(request, sizeof *print)) == NULL) {
        return request->error.status;
    }
    *print = (struct print){scenery_hold(site.scene->plan.rules.scenery),
                            site.floor,
                            {x, z, width, depth, (uint32_t)columns, (uint32_t)rows}};
    return width > 0 && depth > 0
               ? FOG_OK
               : error_fail(&request->error, FOG_INVALID, "width and depth must be above 0");
}

static enum fog_status draw_crop(struct request *request, struct database *unused)
{
    (void)unused;
    const struct print *print = request->state;
    const struct pyramid *image = print->scenery ? print->scenery->images[print->floor] : NULL;
    const size_t size = (size_t)print->crop.columns * print->crop.rows * 3;
    uint8_t *rgb = NULL;
    if (image != NULL) {
        if ((rgb = malloc(size)) == NULL) {
            return error_no_memory(&request->error);
        }
        pyramid_draw(image, &print->crop, rgb);
    }
    json_t *answer = json_pack("{s:i, s:i, s:o}", "columns", (int)print->crop.columns, "rows",
                               (int)print->crop.rows, "rgb", json_base64(rgb, size));
    free(rgb);
    return request_print(request, answer);
}

static void let_go(struct request *request)
{
    const struct print *print = request->state;
    scenery_release(print->scenery);
}

const struct call_handler image_call = {
    "image",
    ROLES_READERS,
    " scene floor x z width depth columns rows ",
    .prepare = read_crop,
    .query = draw_crop,
    .clean_up = let_go,
};
