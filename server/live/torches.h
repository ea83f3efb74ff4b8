/* Lights that characters carry. Each shines while its carrier is in the instance. */
#ifndef FOG_LIVE_TORCHES_H
#define FOG_LIVE_TORCHES_H

#include "live/weather.h"

enum {
    LIMIT_TORCHES = 8 /* Of one character in one instance. */
};

/* Whether its carrier has room for the light of that key. */
FOG_MUST_USE enum fog_status torches_check(const struct weather *weather, uint64_t key,
                                           const struct light *light, struct fog_error *error);

FOG_MUST_USE enum fog_status torches_add(struct weather *weather, uint64_t key,
                                         const struct light *light);
void torches_remove(struct weather *weather, uint64_t key, int64_t carrier);

/* Moves its lights to where it is, or puts them out if it is off the grid. */
void torches_follow(const struct presence *presence);

/*
 * Where torches have been since the last step is not stored. So with the command clock, whose steps
 * must reveal the same after a crash, each has everyone look again while anyone has a light.
 */
void torches_step(struct weather *weather);

void torches_free(struct weather *weather);

#endif
