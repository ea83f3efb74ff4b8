/*
 * The part of a session that follows the ledger.
 *
 * Awards are always read back from the store, a page at a time and only as fast as the peer reads,
 * so a follower that is a year behind costs what one that has caught up does.
 */
#ifndef FOG_PROTOCOL_FOLLOWER_H
#define FOG_PROTOCOL_FOLLOWER_H

#include <fog.pb-c.h>

#include "engine/waiter.h"
#include "protocol/dispatch.h"
#include "rules/xp.h"

enum {
    AWARD_PAGE_SIZE = 1000,
    CURSOR_SIZE = 17,
};

struct award_list {
    struct award awards[AWARD_PAGE_SIZE];
    size_t count;
};

/* A request for the first awards whose position is above `after` and at most `through`. */
struct award_page {
    struct job job;
    struct session *session;
    uint64_t after;
    uint64_t through;

    struct award_list list;
    struct fog_error error;
};

struct follower {
    bool is_following;
    bool is_reading;
    bool has_answered;
    uint64_t position;
    struct waiter awarded;
};

void follower_init(struct session *session);
enum handled follower_start(struct session *session, const Fog__Follow *request);
void follower_push(struct session *session);
void follower_stop(struct session *session);

void cursor_format(uint64_t position, char cursor[CURSOR_SIZE]);
FOG_MUST_USE enum fog_status cursor_parse(const char *cursor, uint64_t *position,
                                          struct fog_error *error);

#endif
