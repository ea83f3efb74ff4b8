/*
 * A game on the real client library, which holds the daemon to all that it has said.
 *
 * Its source plays a fixed script of walks, walls, weather, groups, grants and resets. Its audience
 * follows the ledger, subscribes to maps and watches a character. The test fails as soon as an
 * award or a map's version comes again with other content, or a map goes back.
 */
#ifndef FOG_FAULTS_GAME_H
#define FOG_FAULTS_GAME_H

#include <fog.h>

enum {
    GAME_CAST = 8,
    GAME_WATCHED = 3, /* The others may leave the cache. */
    GAME_FIRST_MEMBER = 3,
    GAME_LAST_MEMBER = 5,
    MOST_CLAIMS = 1 << 14,
};

/* Something that the daemon has said. */
struct claim {
    enum {
        CLAIM_ACK,
        CLAIM_AWARD,
        CLAIM_VERSION
    } kind;
    uint64_t key[3]; /* A report's number; an id's hash; or a character, epoch and revision. */
    uint64_t content;
    size_t moment;
    int audience; /* The last one to hear it. */
};

struct line {
    struct fog_client *client;
    int64_t now_ms; /* It skips the client's backoff. */
    void *wire;     /* The carrier's, or NULL while there is no connection. */
};

enum {
    SOURCE,
    AUDIENCE,
    LINE_COUNT
};

/* Takes the lines' bytes to a daemon and back. */
struct carrier {
    void (*carry)(struct carrier *carrier, struct line *lines);
    void (*hang_up)(struct line *line);
};

struct game {
    struct carrier *carrier;
    size_t (*read_moment)(void); /* May be NULL. */
    struct line lines[LINE_COUNT];
    uint64_t skipped; /* The reports that were made before this game began. */
    uint64_t acknowledged;

    int audience;
    size_t wanted_maps;
    struct fog_map *maps[GAME_CAST];
    struct fog_view *view;
    bool follows;
    bool has_caught_up;

    size_t claim_count;
    struct claim claims[MOST_CLAIMS];
};

/* Writes the files that the script's scene needs. Returns a config with these [server] keys. */
const char *game_config(const char *server_keys);

/* Queues the script's report of that number, counted from 1. */
enum fog_status game_script(struct fog_client *client, uint64_t number, struct fog_error *error);

struct game *game_create(struct carrier *carrier, uint64_t skipped);
void game_destroy(struct game *game);

/* Takes on what another game had been told by that moment. */
void game_recall(struct game *game, const struct game *other, size_t moment);

/* Queues the script up to that report. */
void game_queue(struct game *game, uint64_t last);
void game_turn(struct game *game);

/* Plays up to that report, `stride` at a time, waiting for the acks of each. */
void game_play(struct game *game, uint64_t last, uint64_t stride);

/*
 * A new audience reads the whole ledger and every map, which must bear out all that was said.
 * Returns a hash of them. The source must be idle.
 */
uint64_t game_audit(struct game *game);

size_t game_count(const struct game *game, unsigned kind);

/* Over a daemon's admin socket. It lasts until the test ends, and there is only one. */
struct carrier *game_socket_carrier(const char *path);

#endif
