/* A progress bar on standard error. It draws nothing unless that is a terminal. */
#ifndef FOGCTL_PROGRESS_H
#define FOGCTL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool is_visible;
    int64_t started_ms;
    int64_t drawn_ms;
};

struct progress progress_start(int64_t now_ms);

/* Shows a few words in place of the bar. */
void progress_say(const struct progress *progress, const char *words);

/* Call it as often as you like. A `note` takes the place of the rate and the time left. */
void progress_draw(struct progress *progress, uint64_t done, uint64_t total, const char *note,
                   int64_t now_ms);

void progress_erase(const struct progress *progress);

#endif
