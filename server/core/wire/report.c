#include "wire/report.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static bool read_float(const json_t *value, float *number)
{
    const bool fits = json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
    *number = fits ? (float)json_number_value(value) : 0;
    return fits;
}

static bool read_instance(const json_t *value, uint64_t *instance)
{
    const char *text = json_string_value(value);
    if (text == NULL) {
        *instance = (uint64_t)json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) >= 0;
    }
    char *end;
    errno = 0;
    *instance = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

static const char *read_members(const json_t *object, struct report_claim *claim)
{
    const char *scene = json_string_value(json_object_get(object, "scene"));
    const json_t *instance = json_object_get(object, "instance");
    const json_t *y = json_object_get(object, "y");
    if (scene == NULL || text_check_name(scene, "", NULL) != FOG_OK) {
        return "\"scene\", a scene's name";
    }
    if (instance != NULL && !read_instance(instance, &claim->instance)) {
        return "\"instance\" to be a whole number, such as \"7\"";
    }
    if (!read_float(json_object_get(object, "x"), &claim->x) ||
        !read_float(json_object_get(object, "z"), &claim->z) ||
        (y != NULL && !read_float(y, &claim->y))) {
        return "the numbers \"x\" and \"z\", and perhaps \"y\", of the starting point";
    }
    if (!read_float(json_object_get(object, "speed"), &claim->speed) || claim->speed <= 0 ||
        claim->speed > LIMIT_SPEED) {
        return "\"speed\", above 0 and at most 100,000 metres a second";
    }
    text_copy(claim->scene, sizeof claim->scene, scene);
    return NULL;
}

enum fog_status report_claim_read(const json_t *object, struct report_claim *claim,
                                  struct fog_error *error)
{
    *claim = (struct report_claim){0};
    const char *need = read_members(object, claim);
    return need == NULL ? FOG_OK : error_fail(error, FOG_INVALID, "\"report\" needs %s", need);
}

json_t *report_claim_pack(const struct report_claim *claim)
{
    return json_pack("{s:s, s:o, s:f, s:f, s:f, s:f}", "scene", claim->scene, "instance",
                     json_sprintf("%" PRIu64, claim->instance), "x", claim->x, "y", claim->y, "z",
                     claim->z, "speed", claim->speed);
}
