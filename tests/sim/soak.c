/* The program behind `make soak`. */
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/seeds.h"

static const char *const names[HAPPENINGS] = {
    [SAW_SEEDS] = "seeds",
    [SAW_REPORTS] = "samples and commands",
    [SAW_DOOR_REVEALS] = "doors that revealed ground",
    [SAW_AWARDS] = "awards",
    [SAW_SIGNATURES] = "signatures",
    [SAW_COMMITS] = "commits",
    [SAW_EVICTIONS] = "evictions",
    [SAW_CONNECTIONS] = "connections",
    [SAW_REPEATS] = "frames sent twice",
    [SAW_RELOADS] = "reloads",
    [SAW_CRASHES] = "crashes",
    [SAW_UNHEARD_COMMITS] = "commits written but never heard of",
};

static bool read_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    return end != text && *end == '\0' && *number >= least && *number <= most;
}

int main(int count, char **arguments)
{
    struct seeds seeds = {.is_traced = count == 5};
    uint64_t processes;
    if (count < 4 || count > 5 || !read_number(arguments[1], 0, INT64_MAX, &seeds.first) ||
        !read_number(arguments[2], 1, INT64_MAX, &seeds.count) ||
        !read_number(arguments[3], 1, 4096, &processes)) {
        fputs("usage: fogsoak FROM SEEDS JOBS [trace], with whole numbers\n", stderr);
        return 2;
    }
    seeds.processes = (int)processes;
    uint64_t saw[HAPPENINGS];
    if (sodium_init() < 0 || !seeds_run(&seeds, saw)) {
        return EXIT_FAILURE;
    }
    for (int i = 0; i < HAPPENINGS; i++) {
        printf("%12" PRIu64 " %s\n", saw[i], names[i]);
    }
    puts("Every promise held.");
    return EXIT_SUCCESS;
}
