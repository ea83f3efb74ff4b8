/* Applying a stream's commands, each of which concerns one character. */
#ifndef FOG_ENGINE_ORDERS_H
#define FOG_ENGINE_ORDERS_H

#include "engine/apply.h"

enum order_kind {
    ORDER_LEAVE,
    ORDER_GRANT_JUMP,
    ORDER_SET_SPEED,
};

/* A command, checked and in the engine's terms. */
struct order {
    enum order_kind kind;
    int64_t character;
    bool is_from_player;
    struct grant jump; /* Its end follows from `life_ms`. */
    float speed;       /* Below 0 ends an override. */
    int64_t life_ms;   /* 0 for an override with no end. */
};

enum applied orders_apply(struct engine *engine, struct stream *stream, uint64_t number,
                          const struct order *order, struct waiter *waiter,
                          struct fog_error *error);

#endif
