#include "formats/landmark_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

static bool take_number(const char **text, double *number)
{
    char digits[64];
    const size_t size = strspn(*text, "0123456789+-.eE");
    text_copy(digits, MIN_OF(size + 1, sizeof digits), *text);
    *text += size;
    return size < sizeof digits && text_to_double(digits, number);
}

/* 1.000 is a thousand to some and one to others, so only digits will do. */
static bool take_whole(const char **text, double *number)
{
    const size_t digits = strspn(*text, "0123456789");
    const char *end = *text + digits;
    return take_number(text, number) && *text == end;
}

static bool take_milestone(const char **text, double *percent, double *xp)
{
    if (!take_whole(text, percent)) {
        return false;
    }
    *text += strspn(*text, SPACES "%");
    if (**text != ':' && **text != '=') {
        return false;
    }
    *text += 1 + strspn(*text + 1, SPACES);
    return take_whole(text, xp);
}

static enum fog_status insert_milestone(struct milestones *milestones, double percent, double xp,
                                        struct fog_error *error)
{
    if (percent < 1 || percent > 100 || xp > LIMIT_LANDMARK_XP) {
        return error_fail(error, FOG_INVALID,
                          "%g:%g is out of range; the percent is 1 to 100, and the XP 0 to %d",
                          percent, xp, LIMIT_LANDMARK_XP);
    }
    if (milestones->count == LIMIT_MILESTONES) {
        return error_fail(error, FOG_OVER_LIMIT, "the limit is %d milestones", LIMIT_MILESTONES);
    }
    size_t at = milestones->count++;
    for (; at > 0 && milestones->items[at - 1].percent >= percent; at--) {
        if (milestones->items[at - 1].percent == percent) {
            return error_fail(error, FOG_INVALID, "%g%% comes twice; keep one", percent);
        }
        milestones->items[at] = milestones->items[at - 1];
    }
    milestones->items[at] = (struct milestone){(uint32_t)percent, (int64_t)xp};
    return FOG_OK;
}

enum fog_status landmark_parse_milestones(const char *text, struct milestones *milestones,
                                          struct fog_error *error)
{
    *milestones = (struct milestones){0};
    enum fog_status status = FOG_OK;
    for (const char *at = strcasecmp(text, "none") == 0 ? "" : text;
         *at != '\0' && status == FOG_OK; at += strspn(at, SPACES ",;|")) {
        double percent;
        double xp;
        if (!take_milestone(&at, &percent, &xp)) {
            return error_fail(error, FOG_INVALID,
                              "\"%.60s\" is not a list of PERCENT:XP in plain digits, such as "
                              "50%%:250, 100%%:1000",
                              text);
        }
        status = insert_milestone(milestones, percent, xp, error);
    }
    return status;
}

/* Passes what is between two numbers, and gives its strongest mark. */
static char take_gap(const char **text)
{
    const size_t size = strspn(*text, SPACES ",;|()[]");
    const char *gap = *text;
    *text += size;
    for (const char *mark = ")];|,"; *mark != '\0'; mark++) {
        if (memchr(gap, *mark, size) != NULL) {
            return *mark;
        }
    }
    return ' ';
}

/*
 * Any punctuation will do, if it is the same within each pair and the same between pairs. That
 * refuses decimal commas and x, y, z triples, which would otherwise pass as other points.
 */
enum fog_status landmark_parse_points(const char *text, float points[2 * LIMIT_POLYGON_POINTS],
                                      size_t *point_count, struct fog_error *error)
{
    const char *at = text;
    char gaps[2] = {0};
    size_t count = 0;
    bool is_sound = true;
    take_gap(&at);
    for (; *at != '\0' && is_sound; count++) {
        if (count / 2 == LIMIT_POLYGON_POINTS) {
            return error_fail(error, FOG_OVER_LIMIT, "the limit is %d points; simplify the polygon",
                              LIMIT_POLYGON_POINTS);
        }
        double number;
        is_sound = take_number(&at, &number) && fabs(number) <= LIMIT_LANDMARK_METRES;
        points[count] = is_sound ? (float)number : 0;
        const char gap = take_gap(&at);
        if (count < 2) {
            gaps[count] = gap;
        }
        is_sound &= *at == '\0' || gap == gaps[count % 2];
    }
    if (!is_sound || count % 2 != 0 || count < 6) {
        return error_fail(error, FOG_INVALID,
                          "\"%.60s\" is not three or more pairs of x and z with decimal points, "
                          "such as 0 0; 10.5 0; 5 8",
                          text);
    }
    *point_count = count / 2;
    return FOG_OK;
}
