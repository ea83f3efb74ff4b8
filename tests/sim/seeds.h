/* Running the simulation: one seed, or many on every core. */
#ifndef FOG_SIM_SEEDS_H
#define FOG_SIM_SEEDS_H

#include <stdbool.h>
#include <stdint.h>

/* What happened, so that a run that has stopped exercising something is noticed. */
enum happening {
    SAW_SEEDS,
    SAW_REPORTS,
    SAW_DOOR_REVEALS,
    SAW_AWARDS,
    SAW_SIGNATURES,
    SAW_COMMITS,
    SAW_EVICTIONS,
    SAW_CONNECTIONS,
    SAW_REPEATS,
    SAW_RELOADS,
    SAW_CRASHES,
    SAW_UNHEARD_COMMITS,
    HAPPENINGS,
};

struct outcome {
    bool is_traced; /* Set by the caller, to have each event printed. */
    uint64_t saw[HAPPENINGS];
    char failure[512];
};

/* Adds to the outcome's counts. False if a promise was broken. */
bool sim_run(uint64_t seed, struct outcome *outcome);

struct seeds {
    uint64_t first;
    uint64_t count;
    int processes;
    bool is_traced;
};

/*
 * Runs them in child processes, so that even a crash or a hang is put down to its seed. Each stops
 * at its first failure, which is printed with the command that repeats it. Fills in `saw`.
 */
bool seeds_run(const struct seeds *seeds, uint64_t saw[HAPPENINGS]);

#endif
