/* What the audit says of a command. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "protocol/commands.h"

static void describe_ground(const struct order *order, char *text, size_t size)
{
    static const char *const shapes[] = {"all", "a disc", "a rectangle", "a region"};
    text[0] = '\0';
    if (order->scene != NULL) {
        snprintf(text, size, ", %s of scene \"%s\"", shapes[order->area.kind],
                 order->scene->plan.name);
    }
}

static void describe_terms(const struct order *order, char *text, size_t size)
{
    text[0] = '\0';
    if (order->kind == ORDER_RESET || order->kind == ORDER_RESET_EVERYONE) {
        snprintf(text, size, ", %s XP", order->takes_back_xp ? "taking back" : "keeping");
    } else if (order->kind == ORDER_SET_TIER || order->kind == ORDER_SET_MULTIPLIER) {
        snprintf(text, size, ", to %g",
                 order->kind == ORDER_SET_TIER ? (double)order->tier : order->multiplier);
    } else if (order->other != 0) {
        snprintf(text, size, ", %s %" PRId64,
                 order->kind == ORDER_COPY ? "from character" : "group", order->other);
    }
}

static void describe_settings(const struct order *order, char *text, size_t size)
{
    for (size_t i = 0; i < order->setting_count; i++) {
        const struct setting_order *setting = &order->settings[i];
        const size_t length = strlen(text);
        snprintf(text + length, size - length, setting->restores ? "%s restored, " : "%s %g, ",
                 setting->name, setting->value);
    }
}

static const char *deed_of(const struct order *order)
{
    if (order->kind == ORDER_SWITCH_EMITTERS) {
        return order->is_on ? "started" : "stopped";
    }
    if (order->fixture.kind == FIXTURE_DOOR) {
        return order->fixture.terms.door.is_open ? "opened" : "shut";
    }
    return order->removes ? "removed" : "set";
}

static void describe_instance(const struct order *order, char *text, size_t size)
{
    char change[192] = "";
    if (order->kind == ORDER_SET_WEATHER) {
        describe_settings(order, change, sizeof change);
    } else if (order->kind == ORDER_FILL) {
        snprintf(change, sizeof change, "%s of \"%s\" to %g, ",
                 order->is_room ? "a room" : "a floor", order->fixture.id, order->value);
    } else if (order->fixture.id[0] != '\0') {
        snprintf(change, sizeof change, "\"%s\" %s, ", order->fixture.id, deed_of(order));
    }
    snprintf(text, size, "%s%sinstance %" PRIu64 " of scene \"%s\"", change, change[0] ? "in " : "",
             order->instance, order->scene->plan.name);
}

/* A game server's everyday commands would drown the audit, but not those that destroy. */
bool commands_describe(const Fog__Command *command, const struct order *order, enum role role,
                       struct audit_entry *entry)
{
    const bool destroys = order->kind == ORDER_RESET || order->kind == ORDER_RESET_EVERYONE ||
                          order->kind == ORDER_ERASE;
    if (!destroys && (role != ROLE_ADMIN || order->kind == ORDER_LEAVE)) {
        return false;
    }
    char whom[48] = "everyone";
    char ground[NAME_SIZE + 32];
    char terms[48];
    if (order->character != 0) {
        snprintf(whom, sizeof whom, "%s %" PRId64, order->character < 0 ? "group" : "character",
                 imaxabs(order->character));
    }
    describe_ground(order, ground, sizeof ground);
    describe_terms(order, terms, sizeof terms);
    const char *action =
        protobuf_c_message_descriptor_get_field(&fog__command__descriptor, command->action_case)
            ->name;
    text_copy(entry->action, sizeof entry->action,
              order->kind == ORDER_RESTORE ? "restore_map" : action);
    text_copy(entry->by, sizeof entry->by, command->by);
    text_make_printable(entry->by);
    if (order_changes_instance(order->kind) || order->kind == ORDER_CLOSE_INSTANCE) {
        describe_instance(order, entry->detail, sizeof entry->detail);
    } else {
        snprintf(entry->detail, sizeof entry->detail, "%s%s%s", whom, ground, terms);
    }
    return true;
}
