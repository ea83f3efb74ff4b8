#include "fogload/tally.h"

void tally_blame(struct tally *tally, enum fog_status status, const char *message)
{
    if (tally->first_error.status == FOG_OK) {
        error_set(&tally->first_error, status, "%s", message);
    }
}

uint64_t tally_errors(const struct tally *tally)
{
    return tally->refused + tally->unacknowledged + tally->faults;
}

size_t tally_caught(const struct tally *tally)
{
    size_t caught = 0;
    for (int way = 0; way < CHEAT_WAYS; way++) {
        caught += tally->cheats[way].caught;
    }
    return caught;
}

enum fog_status tally_judge(const struct tally *tally, const struct settings *settings,
                            struct fog_error *error)
{
    if (tally->distance_ratio > 1) {
        return error_fail(error, FOG_TOO_FAR, "a cheater went %.3f times as far as it should",
                          tally->distance_ratio);
    }
    if (tally->first_error.status != FOG_OK) {
        *error = tally->first_error;
        return error->status;
    }
    if (tally_errors(tally) > 0 || tally->false_alarms > 0) {
        return error_fail(error, FOG_INVALID, "the daemon refused some samples");
    }
    const size_t free_cheaters = (size_t)settings->cheaters - tally_caught(tally);
    if (free_cheaters > 0 && !tally->was_interrupted) {
        return error_fail(error, FOG_TOO_FAR,
                          "%zu cheaters were not caught; is the scene too small to run in?",
                          free_cheaters);
    }
    return FOG_OK;
}
