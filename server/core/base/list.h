/*
 * An intrusive doubly linked list. The list and its members each hold a struct link.
 *
 * A list needs list_init. A member's link may simply be zeroed, which means "on no list".
 */
#ifndef FOG_BASE_LIST_H
#define FOG_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *next;
    struct link *previous;
};

#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Declares `at` and visits every link. The body may remove `at`, and no other. */
#define LIST_EACH(at, list)                                                                        \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                               \
    for (struct link *at = (list)->next, *at##_next = (at)->next; (at) != (list);                  \
         (at) = at##_next, at##_next = (at)->next)

static inline void list_init(struct link *list)
{
    list->next = list->previous = list;
}

static inline bool list_is_empty(const struct link *list)
{
    return list->next == list;
}

static inline bool link_is_listed(const struct link *link)
{
    return link->next != NULL;
}

/* Does nothing if the link is on no list. */
static inline void link_remove(struct link *link)
{
    if (link_is_listed(link)) {
        link->previous->next = link->next;
        link->next->previous = link->previous;
        link->next = link->previous = NULL;
    }
}

/* Takes the link off any list that it is on first. */
static inline void list_append(struct link *list, struct link *link)
{
    link_remove(link);
    link->next = list;
    link->previous = list->previous;
    list->previous->next = link;
    list->previous = link;
}

/* Removes and returns the first link, or NULL. */
static inline struct link *list_take(struct link *list)
{
    struct link *first = list->next;
    if (first == list) {
        return NULL;
    }
    list->next = first->next;
    first->next->previous = list;
    first->next = first->previous = NULL;
    return first;
}

/* Moves all of `from` to the end of `list`. */
static inline void list_splice(struct link *list, struct link *from)
{
    if (!list_is_empty(from)) {
        from->next->previous = list->previous;
        list->previous->next = from->next;
        from->previous->next = list;
        list->previous = from->previous;
        list_init(from);
    }
}

#endif
