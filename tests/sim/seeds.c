#include "sim/seeds.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/must.h"

enum {
    HANG_AFTER_S = 60
};

/* Shared with a child, and read once that has ended. */
struct lane {
    pid_t child;
    uint64_t seed;
    bool has_finished;
    struct outcome outcome;
};

static void run_lane(const struct seeds *seeds, int index, struct lane *lane)
{
    signal(SIGALRM, SIG_DFL);
    lane->outcome.is_traced = seeds->is_traced;
    for (uint64_t i = (uint64_t)index; i < seeds->count; i += (uint64_t)seeds->processes) {
        lane->seed = seeds->first + i;
        alarm(HANG_AFTER_S);
        if (!sim_run(lane->seed, &lane->outcome)) {
            exit(EXIT_FAILURE);
        }
    }
    lane->has_finished = true;
    exit(EXIT_SUCCESS);
}

static bool await_lane(const struct lane *lane)
{
    int status;
    MUST(waitpid(lane->child, &status, 0) == lane->child);
    if (status == 0) {
        return true;
    }
    const char *cause = lane->outcome.failure;
    if (lane->has_finished) {
        cause = "it or an earlier one leaked memory";
    } else if (cause[0] == '\0') {
        cause = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "it hung" : "it crashed";
    }
    fprintf(stderr, "seed %" PRIu64 ": %s\n    make soak FROM=%" PRIu64 " SEEDS=1 TRACE=1\n",
            lane->seed, cause, lane->seed);
    return false;
}

bool seeds_run(const struct seeds *seeds, uint64_t saw[HAPPENINGS])
{
    const size_t size = (size_t)seeds->processes * sizeof(struct lane);
    struct lane *lanes =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    MUST(lanes != MAP_FAILED);
    fflush(NULL);
    for (int i = 0; i < seeds->processes; i++) {
        const pid_t child = fork();
        MUST(child >= 0);
        if (child == 0) {
            run_lane(seeds, i, &lanes[i]);
        }
        lanes[i].child = child;
    }
    bool have_passed = true;
    memset(saw, 0, HAPPENINGS * sizeof *saw);
    for (int i = 0; i < seeds->processes; i++) {
        have_passed &= await_lane(&lanes[i]);
        for (int kind = 0; kind < HAPPENINGS; kind++) {
            saw[kind] += lanes[i].outcome.saw[kind];
        }
    }
    munmap(lanes, size);
    return have_passed;
}
