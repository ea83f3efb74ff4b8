/*
 * Keeps a player within the daemon's limits on rate and frame size. Other roles have none.
 *
 * The token says which this is, so that a game has no setting to get wrong.
 */
#ifndef FOG_CLIENT_PACE_H
#define FOG_CLIENT_PACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PACE_FRAME_BYTES = 16 << 10,
    PACE_BATCH_SAMPLES = 448, /* At 33 bytes each, these leave a frame room for a scene's name. */
    PACE_REQUEST_UNITS = 100, /* A subscription, watch, call or renewal. A report is one. */
    /* The daemon allows 4,096 and 200. The rest is for pings, and for what the network bunches. */
    PACE_BURST_UNITS = 3072,
    PACE_UNITS_A_SECOND = 180,
};

/* Has its whole burst when zeroed. It outlasts connections, as the daemon's count may. */
struct client_pace {
    bool is_player;
    int64_t spent_milliunits;
    int64_t counted_at_ms;
};

/* Reads the role of a token, which may be NULL. Verifying it is the daemon's job. */
void client_pace_adopt(struct client_pace *pace, const char *token);

void client_pace_tick(struct client_pace *pace, int64_t now_ms);

/* The units that may be sent now. A request needs only one, and runs into debt for the rest. */
size_t client_pace_allowance(const struct client_pace *pace);
void client_pace_spend(struct client_pace *pace, size_t units);

#endif
