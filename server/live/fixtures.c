#include "live/fixtures.h"

#include <stdlib.h>

#include "live/masonry.h"
#include "live/presence.h"
#include "live/vision.h"

struct fitting *fixtures_find(const struct instance *instance, enum fixture_kind kind,
                              const char *id)
{
    return instance && instance->fixtures.count
               ? table_find(&instance->fixtures, fixture_key(kind, id))
               : NULL;
}

bool fixtures_door_is_open(const struct instance *instance, const struct door *door)
{
    const struct fitting *fitting = fixtures_find(instance, FIXTURE_DOOR, door->id);
    return fitting ? fitting->fixture.terms.door.is_open : door->starts_open;
}

static void save(const struct instance *instance, const struct fixture *fixture, bool is_gone)
{
    const struct fixture_change change = {instance->scene->id, instance->number, is_gone, *fixture};
    live_check(instance->live, ARRAY_PUSH(&instance->live->unsaved.fixtures, change));
}

static void post_ward(struct fitting *fitting)
{
    const struct fixture *ward = &fitting->fixture;
    if ((fitting->eye = presence_add(fitting->instance, 0)) != NULL) {
        presence_set_groups(fitting->eye, &ward->terms.ward.group, 1);
        presence_place(fitting->eye, &(struct stance){ward->floor, ward->x, ward->y, ward->z,
                                                      ward->terms.ward.radius, false});
    }
}

static void rebuild_under(const struct fitting *fitting)
{
    if (fitting->bounds.width > 0) {
        masonry_rebuild(fitting->instance, fitting->fixture.floor, fitting->bounds);
        presence_disturb(fitting->instance, fitting->fixture.floor, fitting->bounds);
    }
}

static void unlist(struct fitting *fitting)
{
    link_remove(&fitting->link);
    link_remove(&fitting->mortal);
    presence_remove(fitting->eye);
}

/* In place of any of its kind and id, which is then the caller's. */
static struct fitting *fit(struct instance *instance, const struct fixture *fixture,
                           struct fitting **old, struct fog_error *error)
{
    const uint64_t key = fixture_key(fixture->kind, fixture->id);
    if ((*old = table_find(&instance->fixtures, key)) == NULL &&
        instance->fixtures.count >= LIMIT_FIXTURES) {
        error_set(error, FOG_OVER_LIMIT,
                  "the instance is at its limit of %d changed doors, walls and the like; remove "
                  "some",
                  LIMIT_FIXTURES);
        return NULL;
    }
    struct fitting *new = malloc(sizeof *new);
    if (!live_check(instance->live, new &&table_put(&instance->fixtures, key, new) == FOG_OK)) {
        free(new);
        error_set(error, FOG_NO_MEMORY, "out of memory");
        return NULL;
    }
    *new = (struct fitting){.fixture = *fixture, .instance = instance};
    instance->sequence = fixture->sequence;
    masonry_measure(new);
    list_append(&instance->fittings, &new->link);
    if (fixture->ends_ms != 0) {
        list_append(&instance->live->mortals, &new->mortal);
    }
    if (fixture->kind == FIXTURE_WARD) {
        post_ward(new);
    }
    return new;
}

enum fog_status fixtures_put(struct instance *instance, const struct fixture *fixture,
                             struct fog_error *error)
{
    struct fixture numbered = *fixture;
    numbered.sequence = instance->sequence + 1;
    struct fitting *old;
    const struct fitting *new = fit(instance, &numbered, &old, error);
    if (new == NULL) {
        return error->status;
    }
    save(instance, &new->fixture, false);
    if (old != NULL) {
        unlist(old);
        if (old->fixture.kind != FIXTURE_DOOR) {
            rebuild_under(old);
        }
        free(old);
    }
    rebuild_under(new);
    if (new->eye != NULL) {
        list_append(&instance->lookers, &new->eye->looking);
    }
    return FOG_OK;
}

enum fog_status fixtures_recover(struct instance *instance, const struct fixture *fixture,
                                 struct fog_error *error)
{
    struct fitting *old;
    return fit(instance, fixture, &old, error) ? FOG_OK : error->status;
}

void fixtures_remove(struct instance *instance, enum fixture_kind kind, const char *id)
{
    struct fitting *fitting = fixtures_find(instance, kind, id);
    if (fitting != NULL) {
        table_remove(&instance->fixtures, fixture_key(kind, id));
        save(instance, &fitting->fixture, true);
        unlist(fitting);
        rebuild_under(fitting);
        free(fitting);
    }
}

void fixtures_clear(struct instance *instance)
{
    if (instance->fixtures.count > 0) {
        save(instance, &(struct fixture){0}, true);
    }
    LIST_EACH (link, &instance->fittings) {
        struct fitting *fitting = CONTAINER_OF(link, struct fitting, link);
        unlist(fitting);
        free(fitting);
    }
    table_free(&instance->fixtures);
    masonry_clear(instance);
}

void fixtures_settle(struct instance *instance)
{
    struct cell_rect changed[LIMIT_FLOORS] = {0};
    LIST_EACH (link, &instance->fittings) {
        struct fitting *fitting = CONTAINER_OF(link, struct fitting, link);
        masonry_measure(fitting);
        struct cell_rect *rect = &changed[fitting->fixture.floor];
        *rect = cell_rect_union(*rect, fitting->bounds);
    }
    for (uint32_t floor = 0; floor < LIMIT_FLOORS; floor++) {
        if (changed[floor].width > 0) {
            masonry_rebuild(instance, floor, changed[floor]);
        }
    }
    LIST_EACH (link, &instance->presences) {
        struct presence *presence = CONTAINER_OF(link, struct presence, member);
        vision_spoil(presence);
        presence_place(presence, &presence->stance);
    }
}

void fixtures_refit(struct instance *instance)
{
    struct layout *layout = instance->scene->plan.rules.layout;
    if (layout != instance->layout) {
        masonry_clear(instance);
        layout_release(instance->layout);
        instance->layout = layout_hold(layout);
        fixtures_settle(instance);
    }
}
