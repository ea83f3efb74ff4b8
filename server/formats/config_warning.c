/* What a config loads with, but its author would want to know. */
#include <stdarg.h>
#include <stdio.h>

#include "formats/config.h"

void config_warn(struct config *config, const struct scene_plan *plan, const char *format, ...)
{
    struct fog_error warning;
    if (++config->warned > LIMIT_CONFIG_WARNINGS && config->warnings.count > 0) {
        const size_t last = config->warnings.count - 1;
        error_set(&config->warnings.items[last], FOG_INVALID, "%zu more warnings are not shown",
                  config->warned - last);
        return;
    }
    char text[sizeof warning.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_set(&warning, FOG_INVALID, "scene %s: %s", plan->name, text);
    /* A warning is not worth failing for. */
    (void)ARRAY_PUSH(&config->warnings, warning);
}
