/* A token's "report" claim: a player's leave to report its own positions. */
#ifndef FOG_WIRE_REPORT_H
#define FOG_WIRE_REPORT_H

#include "base/text.h"

struct json_t;

enum {
    LIMIT_SPEED = 100000 /* In metres a second. */
};

struct report_claim {
    char scene[NAME_SIZE]; /* Empty if there is no such claim. */
    uint64_t instance;
    float x;
    float y;
    float z;
    float speed;
};

/* FOG_INVALID says what a member must be, and never what it is. */
FOG_MUST_USE enum fog_status report_claim_read(const struct json_t *object,
                                               struct report_claim *claim, struct fog_error *error);

/* NULL if out of memory. */
struct json_t *report_claim_pack(const struct report_claim *claim);

#endif
