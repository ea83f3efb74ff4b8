#include "fogload/lag.h"

#include <math.h>
#include <string.h>

static const double longest_calm_seconds = 20;

/* Comes before each write's bytes. */
struct label {
    double goes_at;
    size_t size;
};

static double up_to(struct lag *lag, double most)
{
    return most * random_between(&lag->random, 0, 1);
}

void lag_init(struct lag *lag, struct lag_options options, uint64_t seed, double now)
{
    *lag = (struct lag){.options = options, .random = {seed}};
    lag->stalls_at = now + up_to(lag, longest_calm_seconds);
}

void lag_clear(struct lag *lag)
{
    buffer_free(&lag->held);
}

bool lag_is_idle(const struct lag *lag)
{
    const struct lag_options *options = &lag->options;
    return lag->held.size == 0 && options->least + options->jitter + options->longest_stall == 0;
}

bool lag_hold(struct lag *lag, struct bytes bytes, double now)
{
    struct label label = {now + lag->options.least + up_to(lag, lag->options.jitter), bytes.size};
    if (now >= lag->stalls_at) {
        label.goes_at += up_to(lag, lag->options.longest_stall);
        lag->stalls_at = now + up_to(lag, longest_calm_seconds);
    }
    buffer_append(&lag->held, &label, sizeof label);
    buffer_append(&lag->held, bytes.data, bytes.size);
    return !lag->held.failed;
}

static struct label oldest(const struct lag *lag)
{
    struct label label;
    memcpy(&label, lag->held.data, sizeof label);
    return label;
}

double lag_next_time(const struct lag *lag)
{
    return lag->held.size == 0 ? INFINITY : oldest(lag).goes_at;
}

struct bytes lag_peek(const struct lag *lag)
{
    return (struct bytes){lag->held.data + sizeof(struct label), oldest(lag).size};
}

void lag_drop(struct lag *lag)
{
    buffer_consume(&lag->held, sizeof(struct label) + oldest(lag).size);
}
