/* A page of the ledger, newest first. */
#include "admin/handlers.h"
#include "store/ledger.h"

enum {
    USUAL_LIMIT = 100
};

struct listing {
    int64_t character; /* Or 0. */
    uint64_t start;
    bool skips_start;
    size_t limit;
    struct award_list list;
};

static enum fog_status find_start(struct request *request)
{
    const char *before = NULL;
    int64_t limit = USUAL_LIMIT;
    struct listing *listing;
    if (request->caller->limits_scenes) {
        return error_fail(
            &request->error, FOG_FORBIDDEN,
            "a token that is limited to some scenes may follow awards, not list them");
    }
    if (request_text(request, "before", OPTIONAL, &before) != FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, AWARD_PAGE_SIZE, &limit) != FOG_OK ||
        (listing = request_allocate(request, sizeof *listing)) == NULL) {
        return request->error.status;
    }
    listing->limit = (size_t)limit;
    listing->start = request->admin->engine->counters.award;
    if (json_object_get(request->arguments, "character") != NULL) {
        const struct character *character = request_character(request, NO_MAP);
        if (character == NULL) {
            return request->error.status;
        }
        listing->character = character->summary.id;
        listing->start = character->summary.last_award;
    }
    listing->skips_start = before != NULL;
    return before ? cursor_parse(before, &listing->start, &request->error) : FOG_OK;
}

static enum fog_status read_page(struct request *request, struct database *database)
{
    struct listing *listing = request->state;
    if (listing->character != 0) {
        return ledger_read_chain(database, listing->character, listing->start, listing->skips_start,
                                 listing->limit, &listing->list, &request->error);
    }
    return ledger_read_back(database, listing->start - listing->skips_start, listing->limit,
                            &listing->list, &request->error);
}

static json_t *describe_award(const struct request *request, const struct award *award,
                              const struct scene *scene)
{
    char id[AWARD_ID_SIZE];
    char cursor[CURSOR_SIZE];
    award_derive_id(award, scene->first_name, id);
    cursor_format(award->position, cursor);
    json_t *object = json_pack("{s:s, s:s, s:o, s:s, s:I, s:I, s:i}", "id", id, "cursor", cursor,
                               "character", json_id((uint64_t)award->character), "kind",
                               award_kind_name(award->kind), "xp", (json_int_t)award->xp,
                               "total_xp", (json_int_t)award->total_xp, "tier", (int)award->tier);
    object = json_merge(object, json_pack("{s:s, s:i}", "subject", award->subject, "percent",
                                          (int)award_percent(award)));
    return json_merge(object, json_place(request, &award->place));
}

static enum fog_status describe_page(struct request *request)
{
    const struct listing *listing = request->state;
    json_t *list = json_array();
    for (size_t i = 0; i < listing->list.count; i++) {
        const struct award *award = &listing->list.awards[i];
        const struct scene *scene =
            scenes_get(&request->admin->engine->world.scenes, award->place.scene);
        if (scene != NULL) {
            list = json_append(list, describe_award(request, award, scene));
        }
    }
    return request_answer(request, list);
}

const struct call_handler awards_call = {
    "awards",
    ROLES_READERS | ROLE_BIT(ROLE_LEDGER),
    " character before limit ",
    .prepare = find_start,
    .query = read_page,
    .finish = describe_page,
};
