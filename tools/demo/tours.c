#include "demo/tours.h"

#include <math.h>

#include "demo/output.h"

enum {
    EXPLORERS = 40,
    PARTY = 4,
    SAMPLES_PER_SECOND = 4,
    PAST_SAMPLES = 300 * SAMPLES_PER_SECOND,
    FUTURE_SAMPLES = 1200 * SAMPLES_PER_SECOND,
    PAST_THINNING = 8, /* The daemon sweeps the ground between samples. */
};

struct tour {
    struct walker walker;
    struct random random;
    bool has_visited[WAY_GOALS];
    int goal;
    float stride;
};

/* Mostly somewhere near that it has not been, and a named place sooner than the wild. */
static void choose_goal(struct tour *tour, const struct ways *ways)
{
    const int last = tour->goal;
    float least = INFINITY;
    tour->has_visited[last] = true;
    for (int i = 0; i < WAY_GOALS; i++) {
        const float reluctance = (100 + metres_between(tour->walker.at, ways->goals[i].at)) *
                                 random_between(&tour->random, 1, 4) *
                                 (i < ISLAND_PLACES ? 1.F : 2) * (tour->has_visited[i] ? 10.F : 1);
        if (i != last && reluctance < least) {
            least = reluctance;
            tour->goal = i;
        }
    }
}

static void write_tour(const struct ways *ways, uint32_t seed, int character, FILE *past,
                       FILE *future)
{
    /* The party makes the same choices, each a few steps behind the last. */
    const bool is_in_party = character <= PARTY;
    const int delay = is_in_party ? (character - 1) * 2 * SAMPLES_PER_SECOND : 0;
    struct tour tour = {.random = {(uint64_t)seed << 32 | (is_in_party ? 0 : (uint32_t)character)}};
    tour.goal = is_in_party ? 0 : character % ISLAND_PLACES;
    tour.walker.at = ways->goals[tour.goal].at;
    tour.stride = (is_in_party ? 6 : random_between(&tour.random, 3, 6)) / SAMPLES_PER_SECOND;

    for (int sample = 0; sample < PAST_SAMPLES + FUTURE_SAMPLES; sample++) {
        if (sample >= delay && !walker_step(&tour.walker, &ways->goals[tour.goal], tour.stride)) {
            choose_goal(&tour, ways);
        }
        if (sample >= PAST_SAMPLES || sample % PAST_THINNING == 0) {
            fprintf(sample < PAST_SAMPLES ? past : future, "%.2f,%d,%.1f,%.1f\n",
                    (double)sample / SAMPLES_PER_SECOND, character, tour.walker.at.x,
                    tour.walker.at.z);
        }
    }
}

void tours_write(const struct ways *ways, uint32_t seed, const char *past_name,
                 const char *future_name)
{
    FILE *past = output_open(past_name);
    FILE *future = output_open(future_name);
    fputs("time,character,x,z\n", past);
    fputs("time,character,x,z\n", future);
    for (int character = 1; character <= EXPLORERS; character++) {
        write_tour(ways, seed, character, past, future);
    }
    output_close(past, past_name);
    output_close(future, future_name);
}
