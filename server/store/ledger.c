#include "store/ledger.h"

#include "store/rows.h"

#define SELECT_AWARDS                                                                              \
    "SELECT position, previous, character, kind, resets, ordinal, xp, total_xp, tier, scene,"      \
    " floor, instance, time_ms, x, y, z, subject FROM award "

static void read_awards(struct query *query, struct award_list *list)
{
    while (query_next(query)) {
        struct award *award = &list->awards[list->count++];
        award->position = query_unsigned(query);
        award->previous = query_unsigned(query);
        award->character = query_integer(query);
        award->kind = query_small(query);
        award->resets = query_small(query);
        award->ordinal = query_unsigned(query);
        award->xp = query_integer(query);
        award->total_xp = query_integer(query);
        award->tier = query_small(query);
        award->place = row_read_place(query);
        text_copy(award->subject, sizeof award->subject, query_text(query));
        text_make_printable(award->subject);
    }
}

void ledger_read_page(struct database *database, struct award_page *page)
{
    struct query query = database_query(
        database, SELECT_AWARDS "WHERE position > ? AND position <= ? ORDER BY position LIMIT ?");
    query_bind_unsigned(&query, page->after);
    query_bind_unsigned(&query, page->through);
    query_bind(&query, AWARD_PAGE_SIZE);
    page->list.count = 0;
    read_awards(&query, &page->list);
    page->error.status = database_end(database, &page->error);
}

enum fog_status ledger_read_back(struct database *database, uint64_t newest, size_t limit,
                                 struct award_list *list, struct fog_error *error)
{
    struct query query = database_query(database, SELECT_AWARDS
                                        "WHERE position <= ? ORDER BY position DESC LIMIT ?");
    query_bind_unsigned(&query, newest);
    query_bind_unsigned(&query, MIN_OF(limit, AWARD_PAGE_SIZE));
    list->count = 0;
    read_awards(&query, list);
    return database_end(database, error);
}

enum fog_status ledger_read_chain(struct database *database, int64_t character, uint64_t start,
                                  bool skips_start, size_t limit, struct award_list *list,
                                  struct fog_error *error)
{
    list->count = 0;
    database_begin(database);
    for (uint64_t position = start;
         position != 0 && list->count < MIN_OF(limit, AWARD_PAGE_SIZE);) {
        const size_t at = list->count;
        struct query query =
            database_query(database, SELECT_AWARDS "WHERE position = ? AND character = ?");
        query_bind_unsigned(&query, position);
        query_bind(&query, character);
        read_awards(&query, list);
        if (list->count == at) {
            database_fail(database, skips_start ? FOG_INVALID : FOG_DAMAGED, "%s",
                          skips_start ? "the cursor is not that of an award of this character"
                                      : "an award is missing from the ledger; see fogctl check");
            break;
        }
        position = list->awards[at].previous;
        list->count -= skips_start;
        skips_start = false;
    }
    return database_end(database, error);
}

enum fog_status ledger_read_leaders(struct database *database, uint32_t scene,
                                    struct standing *leaders, size_t *count,
                                    struct fog_error *error)
{
    struct query query = database_query(
        database,
        scene == 0
            ? "SELECT id, xp, xp, set_tier FROM character WHERE +id > 0 ORDER BY xp DESC, id LIMIT "
              "?"
            : "SELECT character, progress.xp, character.xp, set_tier FROM progress"
              " JOIN character ON id = character WHERE progress.scene = ?2 AND +character > 0"
              " ORDER BY progress.xp DESC, character LIMIT ?1");
    query_bind_unsigned(&query, *count);
    if (scene != 0) {
        query_bind(&query, scene);
    }
    for (*count = 0; query_next(&query); ++*count) {
        leaders[*count].character = query_integer(&query);
        leaders[*count].xp = query_integer(&query);
        leaders[*count].total_xp = query_integer(&query);
        leaders[*count].set_tier = (int32_t)query_integer(&query);
    }
    return database_end(database, error);
}
