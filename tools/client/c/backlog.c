#include "client/c/backlog.h"

#include <assert.h>
#include <stdlib.h>

#include "base/array.h"

static struct backlog_page *page_of(const struct backlog *backlog, struct link *link)
{
    return link == &backlog->pages ? NULL : CONTAINER_OF(link, struct backlog_page, link);
}

void backlog_init(struct backlog *backlog)
{
    list_init(&backlog->pages);
    backlog->count = 0;
}

static bool add_pages(struct backlog *backlog, size_t reports)
{
    struct link fresh;
    list_init(&fresh);
    for (size_t room = 0; room < reports; room += BACKLOG_PAGE_REPORTS) {
        struct backlog_page *page = malloc(sizeof *page);
        if (page == NULL) {
            LIST_EACH (at, &fresh) {
                free(CONTAINER_OF(at, struct backlog_page, link));
            }
            return false;
        }
        page->link = (struct link){0};
        page->begin = page->end = 0;
        list_append(&fresh, &page->link);
    }
    list_splice(&backlog->pages, &fresh);
    return true;
}

static void fill_page(struct backlog_page *page, uint16_t subject, uint64_t instance,
                      const struct fog_sample *samples, size_t count, uint64_t first_report)
{
    for (size_t i = 0, at = page->end; i < count; i++, at++) {
        page->report[at] = first_report + i;
        page->instance[at] = instance;
        page->character[at] = samples[i].character;
        page->time_ms[at] = samples[i].time_ms;
        page->x[at] = samples[i].x;
        page->y[at] = samples[i].y;
        page->z[at] = samples[i].z;
        page->radius[at] = samples[i].radius;
        page->subject[at] = subject;
        /* Saturating leaves a wild value for the daemon to refuse; truncating might hide it. */
        page->flags[at] = (uint8_t)MIN_OF(samples[i].flags, (uint32_t)UINT8_MAX);
        page->follows_dropped[at] = false;
    }
    page->end += count;
}

enum fog_status backlog_append(struct backlog *backlog, uint16_t subject, uint64_t instance,
                               const struct fog_sample *samples, size_t count,
                               uint64_t first_report)
{
    struct link *link = backlog->pages.previous;
    const struct backlog_page *last = page_of(backlog, link);
    const size_t room = last == NULL ? 0 : BACKLOG_PAGE_REPORTS - last->end;
    if (count > room && !add_pages(backlog, count - room)) {
        return FOG_NO_MEMORY;
    }
    link = room == 0 ? link->next : link;
    for (size_t done = 0; done < count; link = link->next) {
        struct backlog_page *page = CONTAINER_OF(link, struct backlog_page, link);
        const size_t part = MIN_OF(count - done, BACKLOG_PAGE_REPORTS - page->end);
        fill_page(page, subject, instance, samples + done, part, first_report + done);
        done += part;
    }
    backlog->count += count;
    return FOG_OK;
}

void backlog_drop(struct backlog *backlog, size_t count)
{
    assert(count <= backlog->count);
    backlog->count -= count;
    LIST_EACH (at, &backlog->pages) {
        struct backlog_page *page = CONTAINER_OF(at, struct backlog_page, link);
        if (count < page->end - page->begin) {
            page->begin += count;
            return;
        }
        count -= page->end - page->begin;
        link_remove(at);
        free(page);
    }
}

struct backlog_place backlog_seek(const struct backlog *backlog, size_t index)
{
    LIST_EACH (at, &backlog->pages) {
        struct backlog_page *page = CONTAINER_OF(at, struct backlog_page, link);
        if (index < page->end - page->begin) {
            return (struct backlog_place){page, page->begin + index};
        }
        index -= page->end - page->begin;
    }
    return (struct backlog_place){0};
}

void backlog_advance(const struct backlog *backlog, struct backlog_place *place, size_t count)
{
    place->at += count;
    if (place->at == place->page->end) {
        /* Only the oldest page begins anywhere but at 0. */
        *place = (struct backlog_place){page_of(backlog, place->page->link.next), 0};
    }
}

static void copy_report(struct backlog_place to, struct backlog_place from)
{
    to.page->report[to.at] = from.page->report[from.at];
    to.page->instance[to.at] = from.page->instance[from.at];
    to.page->character[to.at] = from.page->character[from.at];
    to.page->time_ms[to.at] = from.page->time_ms[from.at];
    to.page->x[to.at] = from.page->x[from.at];
    to.page->y[to.at] = from.page->y[from.at];
    to.page->z[to.at] = from.page->z[from.at];
    to.page->radius[to.at] = from.page->radius[from.at];
    to.page->subject[to.at] = from.page->subject[from.at];
    to.page->flags[to.at] = from.page->flags[from.at];
    to.page->follows_dropped[to.at] = from.page->follows_dropped[from.at];
}

void backlog_compact(struct backlog *backlog, struct backlog_place first, size_t count)
{
    struct backlog_place to = first;
    struct backlog_place from = first;
    /* It runs on to the end of a page, so that no page is left with a hole. */
    for (size_t i = 0; from.page != NULL && (i < count || from.at != 0); i++) {
        if (from.page->subject[from.at] == SUBJECT_DROPPED) {
            backlog->count--;
        } else {
            if (to.at == BACKLOG_PAGE_REPORTS) {
                to.page->end = to.at;
                to = (struct backlog_place){
                    CONTAINER_OF(to.page->link.next, struct backlog_page, link), 0};
            }
            copy_report(to, from);
            to.at++;
        }
        backlog_advance(backlog, &from, 1);
    }
    to.page->end = to.at;
    const struct link *untouched = from.page == NULL ? &backlog->pages : &from.page->link;
    for (struct link *at = to.page->link.next, *next; at != untouched; at = next) {
        next = at->next;
        link_remove(at);
        free(CONTAINER_OF(at, struct backlog_page, link));
    }
}
