#include "demo/canvas.h"

#include <math.h>
#include <stdlib.h>

#include "demo/noise.h"
#include "demo/output.h"

struct paint paint_of(uint32_t colour)
{
    return (struct paint){(float)(colour >> 16), (float)(colour >> 8 & 0xff),
                          (float)(colour & 0xff)};
}

struct paint paint_mix(struct paint from, struct paint to, float share)
{
    return (struct paint){mix(from.red, to.red, share), mix(from.green, to.green, share),
                          mix(from.blue, to.blue, share)};
}

/* Light is warm and shade is cool. */
struct paint paint_lit(struct paint paint, float light)
{
    return (struct paint){paint.red * light, paint.green * mix(light, 1, 0.1F),
                          paint.blue * mix(light, 1, 0.3F)};
}

static uint8_t level_of(float value)
{
    return value <= 0 ? 0 : value >= 255 ? 255 : (uint8_t)lrintf(value);
}

static void blend(uint8_t pixel[3], struct paint paint, float opacity)
{
    pixel[0] = level_of(mix(pixel[0], paint.red, opacity));
    pixel[1] = level_of(mix(pixel[1], paint.green, opacity));
    pixel[2] = level_of(mix(pixel[2], paint.blue, opacity));
}

static struct point middle_of(const struct canvas *canvas, int column, int row)
{
    return (struct point){((float)column + 0.5F) / canvas->pixels_per_metre,
                          ((float)row + 0.5F) / canvas->pixels_per_metre};
}

struct canvas canvas_create(float width, float depth, float pixels_per_metre,
                            struct paint (*paint_at)(const void *context, struct point at),
                            const void *context)
{
    struct canvas canvas = {.columns = (int)(width * pixels_per_metre),
                            .rows = (int)(depth * pixels_per_metre),
                            .pixels_per_metre = pixels_per_metre};
    canvas.pixels = must_allocate((size_t)canvas.columns * (size_t)canvas.rows, 3);
    for (int row = 0; row < canvas.rows; row++) {
        for (int column = 0; column < canvas.columns; column++) {
            blend(canvas.pixels[row * canvas.columns + column],
                  paint_at(context, middle_of(&canvas, column, row)), 1);
        }
    }
    return canvas;
}

/* Below 0 inside it. */
static float distance_to(const struct figure *figure, struct point at)
{
    const float x = at.x - figure->centre.x;
    const float z = at.z - figure->centre.z;
    const float along = fabsf(x * cosf(figure->turn) + z * sinf(figure->turn)) - figure->width / 2;
    const float across = fabsf(z * cosf(figure->turn) - x * sinf(figure->turn)) - figure->depth / 2;
    return (along > 0 && across > 0 ? hypotf(along, across) : fmaxf(along, across)) -
           figure->radius;
}

static int pixel_at(const struct canvas *canvas, float metres, int count)
{
    return (int)fminf(fmaxf(metres * canvas->pixels_per_metre, 0), (float)count - 1);
}

void canvas_draw(struct canvas *canvas, struct figure figure, struct paint paint, float opacity)
{
    const float edge = fmaxf(figure.blur, 1.4F / canvas->pixels_per_metre) / 2;
    const float reach = hypotf(figure.width, figure.depth) / 2 + figure.radius + edge;
    const int left = pixel_at(canvas, figure.centre.x - reach, canvas->columns);
    const int right = pixel_at(canvas, figure.centre.x + reach, canvas->columns);
    const int top = pixel_at(canvas, figure.centre.z + reach, canvas->rows);
    for (int row = pixel_at(canvas, figure.centre.z - reach, canvas->rows); row <= top; row++) {
        for (int column = left; column <= right; column++) {
            const float distance = distance_to(&figure, middle_of(canvas, column, row));
            blend(canvas->pixels[row * canvas->columns + column], paint,
                  opacity * ease(edge, -edge, distance));
        }
    }
}

void canvas_stand(struct canvas *canvas, struct figure figure, struct paint paint, float height)
{
    struct figure shadow = figure;
    shadow.centre.x += height * 0.6F;
    shadow.centre.z -= height * 0.35F;
    shadow.blur = height * 0.7F;
    canvas_draw(canvas, shadow, paint_of(0x0c141c), 0.45F);
    canvas_draw(canvas, figure, paint_lit(paint, 0.78F), 1);

    const float inset = (figure.radius + fminf(figure.width, figure.depth) / 4) * 0.36F;
    figure.centre.x -= inset * 0.7F;
    figure.centre.z += inset * 0.45F;
    figure.radius -= inset;
    figure.blur = inset * 1.5F;
    canvas_draw(canvas, figure, paint_lit(paint, 1.15F), 1);
}

void canvas_finish(struct canvas *canvas, const char *name)
{
    output_png(name, canvas->columns, canvas->rows, PNG_FORMAT_RGB, canvas->pixels);
    free(canvas->pixels);
}
