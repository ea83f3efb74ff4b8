/* What the parts of the unruly benchmark share: raw connections, the scenes, and the pests. */
#ifndef FOG_BENCH_UNRULY_H
#define FOG_BENCH_UNRULY_H

#include "bench/fogd.h"
#include "wire/message.h"

enum {
    UNRULY_CACHE_MIB = 256,
    HUGE_SIDE = 16384,
    PEAKS_SIDE = 2304,
    TOWN_SIDE = 512, /* A wall runs down its middle, with a door and a gap at the far end. */
    TOWN_DOOR_Z = 100,
    WANDERER = 1, /* Has been all over the huge scene, as has its guild. */
    GUILD = 1,
    CROWD = 2, /* A group that stands round the town's door. */
    FIRST_PLAYER = 100,
    MOST_CORDS = 256,
    FIRST_OF_CROWD = 10000,
    FIRST_HONEST = 100000,
    FIRST_PEST = 1000000,
};

/* A connection that never blocks, and says whatever it is told to. */
struct cord {
    int socket;
    int index; /* Among those of its pest. */
    bool is_http;
    const char *token;
    struct buffer output;
    struct buffer input;
    uint64_t numbered; /* Samples and commands. */
    uint64_t acked;
    uint64_t asked;  /* Times that its pest has spoken on it. */
    uint64_t served; /* Samples, commands and questions that the daemon has dealt with. */
    bool may_be_refused;
    bool is_welcome;
    json_t *answer; /* The latest, if `keeps_answers`. */
    bool keeps_answers;
};

struct spot {
    int64_t character;
    float x;
    float z;
};

/* `address` is HOST:PORT as `status` gives it. Unless it is HTTP, the cord is welcomed first. */
void cord_open(struct cord *cord, const char *address);
void cord_close(struct cord *cord);

void cord_send(struct cord *cord, Fog__ClientMessage message);
void cord_command(struct cord *cord, Fog__Command command);
/* A call and its JSON, or over HTTP a path and its query. */
void cord_ask(struct cord *cord, const char *name, const char *arguments);
void cord_report(struct cord *cord, const char *scene, float radius, const struct spot *spots,
                 size_t count);

#define BODY(Type, member, ...)                                                                    \
    .member = (&(Fog__##Type){PROTOBUF_C_MESSAGE_INIT(&fog__##member##__descriptor), __VA_ARGS__})
#define CORD_SEND(cord, Type, member, MEMBER, ...)                                                 \
    cord_send(cord, (Fog__ClientMessage){.body_case = FOG__CLIENT_MESSAGE__BODY_##MEMBER,          \
                                         BODY(Type, member, __VA_ARGS__)})
#define CORD_COMMAND(cord, Type, member, MEMBER, ...)                                              \
    cord_command(cord, (Fog__Command){.action_case = FOG__COMMAND__ACTION_##MEMBER,                \
                                      BODY(Type, member, __VA_ARGS__)})

/* Each moves what the socket allows now. An error from the daemon ends the program. */
void cord_write(struct cord *cord, size_t most_bytes);
void cord_read(struct cord *cord);

/* These wait: until all is acknowledged, and for the answer, which lasts until the next. */
void cord_settle(struct cord *cord);
json_t *cord_call(struct cord *cord, const char *name, const char *arguments);

/* The daemon, with its scenes filled. */
struct stage {
    struct fogd fogd;
    json_t *status;
    char *admin_token;
    struct cord admin;
};

void stage_open(struct stage *stage, const struct bench *bench);
void stage_close(struct stage *stage);
const char *stage_address(const struct stage *stage, const char *entrance);

/* For a source, or if `character` is not 0 a player in the town. The caller frees it. */
char *stage_token(struct stage *stage, const char *subject, int64_t character);

struct pest {
    const char *name;
    const char *deed;
    void (*speak)(struct cord *cord, const struct pest *pest);
    int cords;
    int pause_ms; /* Between two speeches on a cord. With 0, it speaks whenever it is let. */
    const char *call;
    const char *arguments;
    bool is_player;
    bool is_http;
    bool never_reads;
    bool dribbles;
    bool may_be_refused;
};

/* Ends with one that has no name. */
extern const struct pest pests[];

#endif
