/* A simulated player: its token, its connection and its map. Its conduct decides what it sends. */
#ifndef FOG_FOGLOAD_PLAYER_H
#define FOG_FOGLOAD_PLAYER_H

#include "fogload/stage.h"
#include "fogload/walk.h"

enum player_state {
    PLAYER_ABSENT,
    PLAYER_JOINING, /* Until its first snapshot. */
    PLAYER_PLAYING,
    PLAYER_STOPPED, /* It sends no more. */
    PLAYER_FAILED,
};

struct player_token {
    char *text;
    struct walk_position start;
};

/* What only a cheater keeps. It has one sample in flight, so it always knows where it stands. */
struct cheating {
    int way;
    struct player_token old_token;
    struct walk_position beyond_wall; /* From its token's start, if that is its way. */
    struct line *older_line;
    bool is_waiting;
    uint64_t claimed_step;
    struct walk_position claimed;
    struct walk_position accepted;
    double distance; /* Accepted. */
    double tricked_at;
};

struct player {
    const struct conduct *conduct;
    struct stage *stage;
    struct walk *walk;
    size_t walker;
    int64_t character;
    struct player_token token;
    struct random random;
    enum player_state state;
    struct line *line;
    uv_timer_t timer;
    double joining_since;
    int64_t first_time_ms;
    uint64_t steps; /* The samples that have fallen due. */
    struct updates updates;
    struct counted counted;
    uint64_t caught;         /* Its refusals for going too far. */
    uint64_t listed;         /* The refusals that the daemon holds against it. */
    uint64_t listed_earlier; /* Those from before the run. */
    struct cheating cheating;
};

struct conduct {
    /* Sample number `steps` is due. Moves `steps` on, or stops the player. */
    void (*step)(struct player *player, double now);
    void (*see_event)(struct player *player, const struct fog_event *event, double now);
    void (*see_acknowledgements)(struct player *player, double now);
};

extern const struct conduct honest_conduct;
extern const struct conduct cheating_conduct;

/* Connects, and starts to send once it has its map. Its memory must outlast the network. */
void player_join(struct player *player);
void player_close(struct player *player);

/* Gives it a new line, subscribed to its map, in place of one that the caller has dealt with. */
bool player_connect(struct player *player, const char *token);

/* What the player's clock reads at a step. */
int64_t player_time_ms(const struct player *player, uint64_t step);

bool player_report(struct player *player, struct walk_position position, int64_t time_ms);

/* Counts an error. A final one stops the player. */
void player_fault(struct player *player, enum fog_status status, const char *cause, bool is_final);

#endif
