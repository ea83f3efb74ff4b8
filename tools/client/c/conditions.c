#include "client/c/conditions.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    MAX_LAYER_NAMES = 64
};

struct subject {
    struct link link; /* Listed while `next` counts. */
    uint64_t key;
    struct client_condition told;
    struct client_condition next;
    char trigger[]; /* Empty for a character, whose id is the key. */
};

void client_conditions_init(struct client_conditions *all)
{
    *all = (struct client_conditions){0};
    list_init(&all->staged);
}

static void free_subjects(struct table *subjects)
{
    for (size_t i = 0; i < subjects->capacity; i++) {
        if (subjects->slots[i].key != 0) {
            free(subjects->slots[i].value);
        }
    }
    table_free(subjects);
}

void client_conditions_free(struct client_conditions *all)
{
    free_subjects(&all->characters);
    free_subjects(&all->triggers);
    for (size_t i = 0; i < all->layer_names.count; i++) {
        free(all->layer_names.items[i]);
    }
    free((void *)all->layer_names.items);
}

/* Their count, if it is not among them. */
static size_t find_layer(const struct client_conditions *all, const char *name)
{
    size_t at = 0;
    while (at < all->layer_names.count && strcmp(all->layer_names.items[at], name) != 0) {
        at++;
    }
    return at;
}

bool client_conditions_is_exposed(const struct client_conditions *all, int64_t character,
                                  const char *layer)
{
    const struct subject *subject =
        character > 0 ? table_find(&all->characters, (uint64_t)character) : NULL;
    const size_t at = find_layer(all, layer);
    return subject != NULL && at < all->layer_names.count && (subject->told.layers >> at & 1) != 0;
}

struct client_condition client_conditions_find_trigger(const struct client_conditions *all,
                                                       const char *id)
{
    const struct subject *subject = table_find(&all->triggers, table_key_of_text(id));
    return subject == NULL ? (struct client_condition){0} : subject->told;
}

static void stage_blanks(struct client_conditions *all, const struct table *subjects)
{
    for (size_t i = 0; i < subjects->capacity; i++) {
        if (subjects->slots[i].key != 0) {
            struct subject *subject = subjects->slots[i].value;
            subject->next = (struct client_condition){0};
            list_append(&all->staged, &subject->link);
        }
    }
}

void client_conditions_stage_nothing(struct client_conditions *all)
{
    stage_blanks(all, &all->characters);
    stage_blanks(all, &all->triggers);
    all->is_afresh = true;
}

static enum fog_status stage(struct client_conditions *all, struct table *subjects, uint64_t key,
                             const char *trigger, struct client_condition next,
                             struct fog_error *error)
{
    struct subject *subject = table_find(subjects, key);
    if (subject == NULL) {
        const size_t size = strlen(trigger) + 1;
        subject = calloc(1, sizeof *subject + size);
        if (subject == NULL || table_put(subjects, key, subject) != FOG_OK) {
            free(subject);
            return error_no_memory(error);
        }
        subject->key = key;
        memcpy(subject->trigger, trigger, size);
    }
    subject->next = next;
    list_append(&all->staged, &subject->link);
    if (all->characters.count > FOG_MAX_EXPOSED || all->triggers.count > FOG_MAX_TRIGGERS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the view has more than %d characters in effects or %d triggers; watch "
                          "characters rather than the whole instance",
                          FOG_MAX_EXPOSED, FOG_MAX_TRIGGERS);
    }
    return FOG_OK;
}

static enum fog_status add_layer(struct client_conditions *all, const char *name, uint64_t *layers,
                                 struct fog_error *error)
{
    const size_t at = find_layer(all, name);
    if (text_check_name(name, "layer name", NULL) != FOG_OK) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent an effect with no proper name");
    }
    if (at == MAX_LAYER_NAMES) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the view has heard of more than %d layers; watch it afresh",
                          MAX_LAYER_NAMES);
    }
    if (at == all->layer_names.count) {
        char *copy = strdup(name);
        if (copy == NULL || !ARRAY_PUSH(&all->layer_names, copy)) {
            free(copy);
            return error_no_memory(error);
        }
    }
    *layers |= UINT64_C(1) << at;
    return FOG_OK;
}

static enum fog_status stage_exposure(struct client_conditions *all, const Fog__Exposure *exposure,
                                      struct fog_error *error)
{
    if (exposure->character <= 0) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent an exposure without a character");
    }
    struct client_condition next = {0};
    enum fog_status status = FOG_OK;
    for (size_t i = 0; status == FOG_OK && i < exposure->n_layers; i++) {
        status = add_layer(all, exposure->layers[i], &next.layers, error);
    }
    return status != FOG_OK
               ? status
               : stage(all, &all->characters, (uint64_t)exposure->character, "", next, error);
}

static enum fog_status stage_firing(struct client_conditions *all, const Fog__Firing *firing,
                                    struct fog_error *error)
{
    if (text_check_name(firing->trigger, "trigger id", NULL) != FOG_OK) {
        return error_fail(error, FOG_PROTOCOL, "the daemon sent a trigger with no proper id");
    }
    const struct client_condition next = {.firings = firing->count, .holds = firing->holds};
    return stage(all, &all->triggers, table_key_of_text(firing->trigger), firing->trigger, next,
                 error);
}

enum fog_status client_conditions_stage(struct client_conditions *all, const Fog__View *message,
                                        struct fog_error *error)
{
    enum fog_status status = FOG_OK;
    for (size_t i = 0; status == FOG_OK && i < message->n_exposures; i++) {
        status = stage_exposure(all, message->exposures[i], error);
    }
    for (size_t i = 0; status == FOG_OK && i < message->n_firings; i++) {
        status = stage_firing(all, message->firings[i], error);
    }
    return status;
}

/* Tells of each of these layers that the character has left or entered it. */
static bool tell_layers(const struct client_conditions *all, struct subject *subject,
                        uint64_t layers, struct fog_event event, struct client_events *events)
{
    event.character = (int64_t)subject->key;
    for (size_t i = 0; i < all->layer_names.count; i++) {
        const uint64_t bit = layers & UINT64_C(1) << i;
        event.text = all->layer_names.items[i];
        if (bit != 0 && !client_events_push(events, event, NULL)) {
            return false;
        }
        subject->told.layers ^= bit;
    }
    return true;
}

static bool tell_character(const struct client_conditions *all, struct subject *subject,
                           struct fog_view *view, struct client_events *events)
{
    const struct fog_event left = {.type = FOG_EVENT_EFFECT_LEFT, .view = view};
    const struct fog_event entered = {.type = FOG_EVENT_EFFECT_ENTERED, .view = view};
    return tell_layers(all, subject, subject->told.layers & ~subject->next.layers, left, events) &&
           tell_layers(all, subject, subject->next.layers & ~subject->told.layers, entered, events);
}

/*
 * A count that falls has started again, so all of it is new. But across a reconnect it may as well
 * be a restored daemon's, whose firings were told long ago.
 */
static uint64_t new_firings(const struct client_conditions *all, const struct subject *subject)
{
    const uint64_t told = subject->told.firings;
    const uint64_t next = subject->next.firings;
    if (!all->has_told || (next < told && all->is_afresh)) {
        return 0;
    }
    return next < told ? next : next - told;
}

static bool tell_trigger(const struct client_conditions *all, struct subject *subject,
                         struct fog_view *view, struct client_events *events)
{
    struct fog_event event = {.type = FOG_EVENT_TRIGGER_FIRED,
                              .view = view,
                              .text = subject->trigger,
                              .count = new_firings(all, subject)};
    if (event.count > 0 && !client_events_push(events, event, NULL)) {
        return false;
    }
    subject->told.firings = subject->next.firings;
    subject->told.holds |= event.count > 0;
    event.type = subject->next.holds ? FOG_EVENT_TRIGGER_HOLDS : FOG_EVENT_TRIGGER_RELEASED;
    event.count = 0;
    return subject->told.holds == subject->next.holds || client_events_push(events, event, NULL);
}

bool client_conditions_commit(struct client_conditions *all, struct fog_view *view,
                              struct client_events *events)
{
    LIST_EACH (at, &all->staged) {
        struct subject *subject = CONTAINER_OF(at, struct subject, link);
        const bool is_trigger = subject->trigger[0] != '\0';
        if (!(is_trigger ? tell_trigger : tell_character)(all, subject, view, events)) {
            return false;
        }
        link_remove(at);
        subject->told = subject->next;
        if (subject->told.layers == 0 && subject->told.firings == 0 && !subject->told.holds) {
            table_remove(is_trigger ? &all->triggers : &all->characters, subject->key);
            free(subject);
        }
    }
    all->has_told = true;
    all->is_afresh = false;
    return true;
}
