#include "fogctl/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/array.h"

enum {
    BAR_WIDTH = 24,
    REDRAW_MS = 100,
    USUAL_COLUMNS = 80,
};

struct progress progress_start(int64_t now_ms)
{
    return (struct progress){.is_visible = isatty(STDERR_FILENO), .started_ms = now_ms};
}

void progress_say(const struct progress *progress, const char *words)
{
    if (progress->is_visible) {
        /* A line that wrapped could not be drawn over. */
        struct winsize window = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        fprintf(stderr, "\r%.*s\033[K", (window.ws_col > 0 ? window.ws_col : USUAL_COLUMNS) - 1,
                words);
    }
}

void progress_draw(struct progress *progress, uint64_t done, uint64_t total, const char *note,
                   int64_t now_ms)
{
    if (!progress->is_visible || now_ms - progress->drawn_ms < REDRAW_MS) {
        return;
    }
    progress->drawn_ms = now_ms;
    char bar[BAR_WIDTH + 1] = "";
    for (uint64_t i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < done * BAR_WIDTH / total ? '#' : '.';
    }
    char pace[64] = "";
    if (done > 0) {
        const double rate = (double)done * 1000 / (double)MAX_OF(now_ms - progress->started_ms, 1);
        snprintf(pace, sizeof pace, "%.0f/s, %.0f s left", rate, (double)(total - done) / rate);
    }
    char line[192];
    snprintf(line, sizeof line, "[%s] %3" PRIu64 "%%  %" PRIu64 " of %" PRIu64 "  %s", bar,
             done * 100 / total, done, total, note != NULL ? note : pace);
    progress_say(progress, line);
}

void progress_erase(const struct progress *progress)
{
    progress_say(progress, "");
}
