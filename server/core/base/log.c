#include "base/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/array.h"
#include "base/text.h"

const char *log_level_name(enum log_level level)
{
    static const char *const names[] = {[LOG_LEVEL_ERROR] = "error",
                                        [LOG_LEVEL_WARNING] = "warning",
                                        [LOG_LEVEL_INFO] = "info",
                                        [LOG_LEVEL_DEBUG] = "debug"};
    return names[level];
}

static void print_line(const struct log *log, enum log_level level, time_t now, const char *text)
{
    if (log->to_journal) {
        fprintf(stderr, "<%d>%s\n", (int)level, text);
        return;
    }
    struct tm parts;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    fprintf(stderr, "%s %s: %s\n", stamp, log_level_name(level), text);
}

static void close_window(const struct log *log, struct log_site *site, time_t now)
{
    if (site->window == now / LOG_WINDOW_S) {
        return;
    }
    if (site->lines > LOG_BURST_LINES) {
        char text[256];
        snprintf(text, sizeof text, "held back %" PRIu64 " more lines like \"%s\"",
                 site->lines - LOG_BURST_LINES, site->format);
        print_line(log, LOG_LEVEL_WARNING, now, text);
    }
    site->window = now / LOG_WINDOW_S;
    site->lines = 0;
}

static struct log_site *find_site(struct log *log, const char *format)
{
    struct log_site *site = log->sites;
    while (site->format != format && site->format != NULL &&
           site < &log->sites[COUNT_OF(log->sites) - 1]) {
        site++;
    }
    site->format = format;
    return site;
}

void log_write(struct log *log, enum log_level level, const char *format, ...)
{
    if (log == NULL || level > log->level) {
        return;
    }
    const time_t now = time(NULL);
    struct log_site *site = find_site(log, format);
    close_window(log, site, now);
    if (++site->lines > LOG_BURST_LINES) {
        return;
    }
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    print_line(log, level, now, text);
}

void log_report_suppressed(struct log *log)
{
    const time_t now = time(NULL);
    for (size_t i = 0; i < COUNT_OF(log->sites); i++) {
        close_window(log, &log->sites[i], now);
    }
}
