#include "formats/config_scenery.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "formats/file.h"
#include "formats/weather_text.h"

enum fog_status setting_read_rgb(const struct setting *setting, struct fog_error *error)
{
    float colour = 0;
    const enum fog_status status = weather_parse_colour(setting->text, &colour, error);
    *(uint32_t *)setting->field = (uint32_t)colour;
    return status;
}

enum fog_status setting_read_ramp(const struct setting *setting, struct fog_error *error)
{
    static const char gaps[] = ", \t";
    struct scenery_ramp *ramp = setting->field;
    const char *at = setting->text + strspn(setting->text, gaps);
    for (ramp->count = 0; *at != '\0' && ramp->count < LIMIT_RAMP_COLOURS; ramp->count++) {
        const size_t size = strcspn(at, gaps);
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)size, at);
        const struct setting one = {.text = word, .field = &ramp->colours[ramp->count]};
        if (setting_read_rgb(&one, error) != FOG_OK) {
            return FOG_INVALID;
        }
        at += size + strspn(at + size, gaps);
    }
    if (ramp->count < 2 || *at != '\0') {
        return error_fail(error, FOG_INVALID,
                          "it takes 2 to %d colours from dark to light, with commas between, as in "
                          "#201008, #ffe0a0",
                          LIMIT_RAMP_COLOURS);
    }
    return FOG_OK;
}

/* What is transparent becomes black. Unless it is flipped, the last row lies at the least z. */
static enum fog_status decode(struct bytes file, const char *name, bool is_flipped,
                              struct pyramid **image, struct fog_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    struct pyramid *made = NULL;
    enum fog_status status = FOG_OK;
    bool is_sound = file.size > 0 && png_image_begin_read_from_memory(&png, file.data, file.size);
    if (is_sound && (uint64_t)png.width * png.height > LIMIT_PYRAMID_PIXELS) {
        status = error_fail(error, FOG_OVER_LIMIT,
                            "%s is %u x %u pixels, and the limit is %d in all; scale it down", name,
                            png.width, png.height, LIMIT_PYRAMID_PIXELS);
    } else if (is_sound && (made = pyramid_create(png.width, png.height)) == NULL) {
        status = error_no_memory(error);
    } else if (is_sound) {
        png.format = PNG_FORMAT_RGB;
        png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
        const png_int_32 stride = (png_int_32)PNG_IMAGE_ROW_STRIDE(png);
        is_sound = png_image_finish_read(&png, &(png_color){0}, made->levels[0].rgb,
                                         is_flipped ? stride : -stride, NULL);
    }
    if (!is_sound) {
        free(made);
        status =
            error_fail(error, FOG_INVALID, "%s is not a sound PNG (%s); export it again as one",
                       name, file.size > 0 ? png.message : "it is empty");
    } else if (made != NULL) {
        pyramid_complete(made);
        *image = made;
    }
    png_image_free(&png);
    return status;
}

/* Lays it over the scene. False if that stretches it by more than rounding and a hundredth. */
static bool lay(struct pyramid *image, const struct geometry *geometry)
{
    const uint32_t width = image->levels[0].width;
    const uint32_t depth = image->levels[0].depth;
    /* The last cells may overhang the scene. A picture made from the grid includes that overhang.
     */
    const bool follows_cells = width % geometry->cells_x == 0 &&
                               depth == (uint64_t)(width / geometry->cells_x) * geometry->cells_z;
    const double size = geometry->cell_size;
    image->cells_x = follows_cells ? geometry->cells_x : geometry->width / size;
    image->cells_z = follows_cells ? geometry->cells_z : geometry->depth / size;
    const double skew = fabs(width * image->cells_z - depth * image->cells_x);
    return skew < fmax(image->cells_x, image->cells_z) + 0.01 * width * image->cells_z;
}

static enum fog_status read_image(struct scene_build *build, const struct scenery_recipe *recipe,
                                  uint32_t floor, struct fog_error *error)
{
    const struct geometry *geometry = &build->plan->geometry;
    struct pyramid **image = &build->plan->rules.scenery->images[floor];
    char path[CONFIG_PATH_SIZE];
    struct buffer file = {0};
    enum fog_status status =
        floor_list_find_path(&recipe->images, floor, build->config_path, path, error);
    if (status == FOG_OK) {
        status = file_read(path, LIMIT_IMAGE_FILE_BYTES, &file, error);
    }
    if (status == FOG_OK) {
        status = decode(buffer_bytes(&file), path, recipe->flips_images, image, error);
    }
    if (status == FOG_OK && !lay(*image, geometry)) {
        config_warn(build->config, build->plan,
                    "%s is %u x %u pixels, and is stretched to cover %g x %g m; crop or pad it to "
                    "the same aspect",
                    path, (*image)->levels[0].width, (*image)->levels[0].depth, geometry->width,
                    geometry->depth);
    }
    buffer_free(&file);
    return status;
}

enum fog_status config_read_images(struct scene_build *build, const struct scenery_recipe *recipe,
                                   struct fog_error *error)
{
    const struct floor_list *images = &recipe->images;
    const uint32_t floors = build->plan->rules.floor_count;
    if (images->count == 0 || (images->count == 1 && floor_list_says(images, 0, "none"))) {
        return FOG_OK;
    }
    build->key = "image";
    enum fog_status status = config_check_floor_list(build, "image", images->count, error);
    for (uint32_t floor = 0; floor < floors && status == FOG_OK; floor++) {
        if (!floor_list_says(images, floor, "none")) {
            status = read_image(build, recipe, floor, error);
        }
    }
    return status;
}

void config_adopt_picture(struct scene_build *build, const struct wall_map *map, uint32_t floor,
                          bool flips_walls)
{
    const struct bytes file = buffer_bytes(&map->picture);
    struct pyramid *image = NULL;
    struct fog_error error;
    if (file.size == 0) {
        return;
    }
    if (decode(file, "its picture", !flips_walls, &image, &error) != FOG_OK) {
        config_warn(build->config, build->plan, "%s: %s, or set image", map->path, error.message);
    } else if (lay(image, &build->plan->geometry) && image->levels[0].width > map->width) {
        build->plan->rules.scenery->images[floor] = image;
    } else {
        free(image); /* Only a placeholder. */
    }
}
