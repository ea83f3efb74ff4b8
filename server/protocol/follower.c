#include "protocol/follower.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/greeting.h"
#include "protocol/session.h"

void cursor_format(uint64_t position, char cursor[CURSOR_SIZE])
{
    snprintf(cursor, CURSOR_SIZE, "%016" PRIx64, position);
}

enum fog_status cursor_parse(const char *cursor, uint64_t *position, struct fog_error *error)
{
    *position = strtoull(cursor, NULL, 16);
    if (strlen(cursor) != CURSOR_SIZE - 1 ||
        strspn(cursor, "0123456789abcdef") != CURSOR_SIZE - 1 || *position > INT64_MAX) {
        return error_fail(error, FOG_INVALID, "\"%.40s\" is not a cursor that the ledger gave out",
                          cursor);
    }
    return FOG_OK;
}

static void notice_awards(struct waiter *waiter)
{
    session_wake(CONTAINER_OF(waiter, struct session, follower.awarded));
}

void follower_init(struct session *session)
{
    session->follower.awarded.wake = notice_awards;
}

void follower_stop(struct session *session)
{
    session->follower.is_following = false;
    link_remove(&session->follower.awarded.link);
}

static void end_with_error(struct session *session, const struct fog_error *error)
{
    Fog__Error cause = message_from_error(error);
    Fog__Awards awards = FOG__AWARDS__INIT;
    awards.error = &cause;
    SESSION_SEND(session, awards, AWARDS, &awards);
    follower_stop(session);
}

static enum fog_status find_start(const struct engine *engine, const char *cursor,
                                  uint64_t *position, struct fog_error *error)
{
    if (cursor[0] == '\0' || strcmp(cursor, "now") == 0) {
        *position = cursor[0] == '\0' ? 0 : engine->durable.award;
        return FOG_OK;
    }
    const enum fog_status status = cursor_parse(cursor, position, error);
    if (status == FOG_OK && *position > engine->durable.award) {
        return error_fail(error, FOG_CONFLICT,
                          "the cursor is past the ledger's end: it is another realm's, or the "
                          "data folder was put back without fogctl restore");
    }
    return status;
}

enum handled follower_start(struct session *session, const Fog__Follow *request)
{
    struct follower *follower = &session->follower;
    follower_stop(session);
    if (follower->is_reading) {
        return HANDLE_ON_WAKE;
    }
    struct fog_error error;
    if (greeting_check_role(&session->claims, ~ROLE_BIT(ROLE_PLAYER), "follow the ledger",
                            &error) != FOG_OK ||
        find_start(session->hub->engine, request->cursor, &follower->position, &error) != FOG_OK) {
        end_with_error(session, &error);
        return HANDLED;
    }
    follower->is_following = true;
    follower->has_answered = false;
    return HANDLED;
}

struct award_message {
    Fog__Award message;
    char id[AWARD_ID_SIZE];
    char cursor[CURSOR_SIZE];
};

static Fog__Award *describe(struct award_message *out, const struct award *award,
                            const struct scene *scene)
{
    Fog__Award *message = &out->message;
    fog__award__init(message);
    award_derive_id(award, scene->first_name, out->id);
    cursor_format(award->position, out->cursor);
    message->id = out->id;
    message->cursor = out->cursor;
    message->character = award->character;
    message->kind = (char *)award_kind_name(award->kind);
    message->subject = (char *)award->subject;
    message->percent = award_percent(award);
    message->xp = award->xp;
    message->total_xp = award->total_xp;
    message->tier = award->tier;
    message->scene = (char *)scene->plan.name;
    message->instance = award->place.instance;
    message->floor = award->place.floor;
    message->time_ms = award->place.time_ms;
    message->x = award->place.x;
    message->y = award->place.y;
    message->z = award->place.z;
    return message;
}

static enum fog_status send_page(struct session *session, const struct award_page *page,
                                 struct fog_error *error)
{
    const struct award_list *list = &page->list;
    struct award_message *messages = malloc((list->count + 1) * sizeof *messages);
    if (messages == NULL) {
        return error_no_memory(error);
    }
    Fog__Award *pointers[AWARD_PAGE_SIZE];
    Fog__Awards awards = FOG__AWARDS__INIT;
    awards.awards = pointers;
    for (size_t i = 0; i < list->count; i++) {
        const struct scene *scene =
            scenes_get(&session->hub->engine->world.scenes, list->awards[i].place.scene);
        if (scene != NULL && claims_allow_scene(&session->claims, scene->plan.name)) {
            pointers[awards.n_awards++] = describe(&messages[i], &list->awards[i], scene);
        }
    }
    struct follower *follower = &session->follower;
    follower->position =
        list->count < AWARD_PAGE_SIZE ? page->through : list->awards[list->count - 1].position;
    follower->has_answered = true;

    char cursor[CURSOR_SIZE];
    cursor_format(follower->position, cursor);
    awards.cursor = cursor;
    awards.caught_up = follower->position == page->through;
    SESSION_SEND(session, awards, AWARDS, &awards);
    free(messages);
    return FOG_OK;
}

static void finish_page(struct job *job)
{
    struct award_page *page = CONTAINER_OF(job, struct award_page, job);
    struct session *session = page->session;
    session->follower.is_reading = false;
    if (session->follower.is_following &&
        (page->error.status != FOG_OK || send_page(session, page, &page->error) != FOG_OK)) {
        /* A client reconnects and follows on, which is right for a fault that may pass. */
        error_prefix(&page->error, "cannot read the ledger: ");
        session_dismiss(session, &page->error);
    }
    free(page);
    session_wake(session);
    session_release(session);
}

void follower_push(struct session *session)
{
    struct follower *follower = &session->follower;
    struct hub *hub = session->hub;
    if (!follower->is_following || follower->is_reading || !session_can_push(session)) {
        return;
    }
    if (follower->has_answered && follower->position >= hub->engine->durable.award) {
        list_append(&hub->engine->award_waiters, &follower->awarded.link);
        return;
    }
    struct award_page *page = malloc(sizeof *page);
    if (page == NULL) {
        session_dismiss(session, &(struct fog_error){FOG_NO_MEMORY, "out of memory"});
        return;
    }
    page->job = (struct job){.finish = finish_page};
    page->session = session;
    page->after = follower->position;
    page->through = hub->engine->durable.award;
    follower->is_reading = true;
    session_hold(session);
    hub->ports.read_awards(hub->ports.context, page);
}
