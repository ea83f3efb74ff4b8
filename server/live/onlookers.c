#include "live/onlookers.h"

#include <stdlib.h>

enum fog_status onlookers_add(struct live *live, struct onlooker *onlooker)
{
    if (onlooker->instance != NULL) {
        list_append(&onlooker->instance->onlookers, &onlooker->link);
        onlooker->instance->onlooker_count++;
        return FOG_OK;
    }
    const uint64_t key = (uint64_t)onlooker->observer;
    struct link *list = table_find(&live->onlookers, key);
    if (list == NULL) {
        if ((list = malloc(sizeof *list)) == NULL ||
            table_put(&live->onlookers, key, list) != FOG_OK) {
            free(list);
            return FOG_NO_MEMORY;
        }
        list_init(list);
    }
    list_append(list, &onlooker->link);
    return FOG_OK;
}

void onlookers_remove(struct live *live, struct onlooker *onlooker)
{
    if (!link_is_listed(&onlooker->link)) {
        return;
    }
    link_remove(&onlooker->link);
    if (onlooker->instance != NULL) {
        onlooker->instance->onlooker_count--;
        return;
    }
    struct link *list = table_find(&live->onlookers, (uint64_t)onlooker->observer);
    if (list_is_empty(list)) {
        table_remove(&live->onlookers, (uint64_t)onlooker->observer);
        free(list);
    }
}

static void tell_list(const struct link *list, int64_t observer)
{
    LIST_EACH (link, list) {
        struct onlooker *onlooker = CONTAINER_OF(link, struct onlooker, link);
        onlooker->notice(onlooker, observer);
    }
}

void onlookers_tell_own(const struct live *live, int64_t observer)
{
    const struct link *list = table_find(&live->onlookers, (uint64_t)observer);
    if (list != NULL) {
        tell_list(list, observer);
    }
}

void onlookers_tell(const struct instance *instance, int64_t observer)
{
    tell_list(&instance->onlookers, observer);
    onlookers_tell_own(instance->live, observer);
}

void onlookers_tell_of_triggers(const struct instance *instance)
{
    tell_list(&instance->onlookers, 0);
}
