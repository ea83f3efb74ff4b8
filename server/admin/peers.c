/* Listing and dismissing peers. */
#include <inttypes.h>
#include <string.h>

#include "admin/handlers.h"
#include "protocol/session.h"

enum {
    MOST_PEERS = 1000
};

static json_t *describe_peer(const struct session *session, int64_t now_ms)
{
    const struct claims *claims = &session->claims;
    const struct stream *stream = session->reporter.stream;
    const bool is_known = claims->subject[0] != '\0';
    return json_pack(
        "{s:I, s:s, s:s?, s:s, s:o, s:s?, s:I, s:I, s:b, s:I, s:I, s:o}", "peer",
        (json_int_t)session->id, "address", session->address, "role",
        is_known ? role_name(claims->role) : NULL, "subject", claims->subject, "character",
        claims->character ? json_id((uint64_t)claims->character) : json_null(), "stream",
        stream ? stream->summary.name : NULL, "number",
        (json_int_t)(stream ? stream->summary.tally.number : 0), "subscriptions",
        (json_int_t)session->subscriptions.by_id.count, "follows", session->follower.is_following,
        "unsent_bytes", (json_int_t)session->output.size, "connected_ms",
        (json_int_t)(now_ms - session->opened_ms), "token_life_ms",
        session->token_ends_ms ? json_integer(session->token_ends_ms - now_ms) : json_null());
}

static enum fog_status list_peers(struct request *request)
{
    int64_t after = 0;
    int64_t limit = MOST_PEERS;
    if (request_integer(request, "after", OPTIONAL, 0, INT64_MAX, &after) != FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, MOST_PEERS, &limit) != FOG_OK) {
        return request->error.status;
    }
    json_t *list = json_array();
    LIST_EACH (link, &request->admin->hub->sessions) {
        const struct session *session = CONTAINER_OF(link, struct session, member);
        if (session->id > (uint64_t)after && session->state < SESSION_PARTING && limit-- > 0) {
            list =
                json_append(list, describe_peer(session, engine_steady_ms(request->admin->engine)));
        }
    }
    return request_answer(request, list);
}

const struct call_handler peers_call = {"peers", ROLES_STAFF, " after limit ",
                                        .prepare = list_peers};

static enum fog_status kick(struct request *request)
{
    int64_t peer = 0;
    const char *subject = NULL;
    if (request_integer(request, "peer", OPTIONAL, 1, INT64_MAX, &peer) != FOG_OK ||
        request_text(request, "subject", OPTIONAL, &subject) != FOG_OK ||
        (subject != NULL && text_check_name(subject, "subject", &request->error) != FOG_OK)) {
        return request->error.status;
    }
    if ((peer != 0) == (subject != NULL)) {
        return error_fail(&request->error, FOG_INVALID, "kick needs either a peer or a subject");
    }
    int kicked = 0;
    const struct session *last = NULL;
    LIST_EACH (link, &request->admin->hub->sessions) {
        struct session *session = CONTAINER_OF(link, struct session, member);
        if (session->state < SESSION_PARTING &&
            (subject ? strcmp(session->claims.subject, subject) == 0
                     : session->id == (uint64_t)peer)) {
            session_dismiss(session, &(struct fog_error){FOG_FORBIDDEN, "kicked by an operator"});
            last = session;
            kicked++;
        }
    }
    if (last == NULL) {
        return error_fail(&request->error, FOG_NOT_FOUND,
                          "no such peer is connected; fogctl peers lists those that are");
    }
    request_audit(request, "kick", "%d of subject \"%s\", the last being peer %" PRIu64 " at %s",
                  kicked, last->claims.subject, last->id, last->address);
    return request_answer(request, json_pack("{s:i}", "kicked", kicked));
}

const struct call_handler kick_call = {"kick", ROLES_ADMIN, " peer subject by ", .prepare = kick};
