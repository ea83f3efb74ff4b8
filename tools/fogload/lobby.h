/* All the players of a run, the honest ones first. */
#ifndef FOG_FOGLOAD_LOBBY_H
#define FOG_FOGLOAD_LOBBY_H

#include "fogload/player.h"

/* Zeroed, it has nobody, and every function takes it. */
struct lobby {
    struct stage *stage;
    struct walk *walk;
    struct player *players;
    int cheat_ways;           /* That the scene has room for. */
    struct crossing crossing; /* The last that was found. */
    size_t count;
    size_t admitted;
    size_t settled; /* Everyone before this one has joined, or failed to. */
    double opened_at;
    double admits_at;
};

/* Mints the tokens. Whether or not it succeeds, close it before the network, and free it after. */
FOG_MUST_USE enum fog_status lobby_open(struct lobby *lobby, struct stage *stage,
                                        struct fog_error *error);
void lobby_close(struct lobby *lobby);
void lobby_free(struct lobby *lobby);

/* Connects those whose turn has come. Call it until it is true: all have joined, or failed to. */
bool lobby_admit(struct lobby *lobby, double now);

/* Whether they have sent all that they will, and heard all that they can. */
bool lobby_is_done(const struct lobby *lobby, double now);

/* Tallies what is left over and who was caught, and asks to close the streams. */
void lobby_finish(struct lobby *lobby);
bool lobby_is_closing_streams(const struct lobby *lobby);

#endif
