/* Whoever wants to hear that a view may have changed. */
#ifndef FOG_LIVE_ONLOOKERS_H
#define FOG_LIVE_ONLOOKERS_H

#include "live/instance.h"

/* It must only take note. It is not told of an observer again until someone has read its view. */
struct onlooker {
    struct link link;
    void (*notice)(struct onlooker *onlooker, int64_t observer);
    int64_t observer;          /* A character, or a group's owner, in any instance; */
    struct instance *instance; /* or else all in this one, which it keeps open. */
};

/* Its other fields must be set. */
FOG_MUST_USE enum fog_status onlookers_add(struct live *live, struct onlooker *onlooker);

/* Does nothing if it was never added. */
void onlookers_remove(struct live *live, struct onlooker *onlooker);

/* Tells the observer's and the instance's. */
void onlookers_tell(const struct instance *instance, int64_t observer);

/* Tells only the instance's, with 0 for the observer. */
void onlookers_tell_of_triggers(const struct instance *instance);

/* Tells only the observer's. */
void onlookers_tell_own(const struct live *live, int64_t observer);

#endif
