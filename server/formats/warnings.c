#include "formats/warnings.h"

#include <stdio.h>

#include "base/array.h"

struct fog_error *warnings_add(struct warnings *warnings, size_t limit, const char *format,
                               va_list arguments)
{
    const bool is_full = warnings->count == limit;
    warnings->total++;
    if (!is_full && !ARRAY_PUSH(warnings, (struct fog_error){0})) {
        return NULL;
    }
    struct fog_error *last = &warnings->items[warnings->count - 1];
    if (is_full) {
        error_set(last, FOG_INVALID, "%zu more warnings are not shown",
                  warnings->total - limit + 1);
    } else {
        char text[sizeof last->message];
        vsnprintf(text, sizeof text, format, arguments);
        error_set(last, FOG_INVALID, "%s", text);
    }
    return last;
}
