#include "protocol/commands.h"

#include <inttypes.h>
#include <math.h>

#include "protocol/greeting.h"

enum {
    USUAL_GRANT_LIFE_MS = 30 * 1000
};

static struct order jump_order(int64_t character, uint32_t life_ms)
{
    return (struct order){.kind = ORDER_GRANT_JUMP,
                          .character = character,
                          .life_ms = life_ms ? life_ms : USUAL_GRANT_LIFE_MS};
}

static enum fog_status read_teleport(const Fog__Teleport *teleport, const struct claims *claims,
                                     const struct scenes *scenes, struct order *order,
                                     struct fog_error *error)
{
    const Fog__Position *to = teleport->to;
    if (to == NULL || !isfinite(to->x) || !isfinite(to->y) || !isfinite(to->z)) {
        return error_fail(error, FOG_INVALID, "a teleport needs a finite position");
    }
    const struct scene *scene = greeting_find_scene(claims, scenes, to->scene, error);
    if (scene == NULL) {
        return error->status;
    }
    *order = jump_order(teleport->character, teleport->life_ms);
    order->jump.to = (struct spot){to->instance, scene->id, to->x, to->y, to->z};
    return FOG_OK;
}

static enum fog_status read_blink(const Fog__Blink *blink, struct order *order,
                                  struct fog_error *error)
{
    if (!isfinite(blink->distance) || blink->distance <= 0) {
        return error_fail(error, FOG_INVALID, "a blink needs a finite distance above 0");
    }
    *order = jump_order(blink->character, blink->life_ms);
    order->jump.distance = blink->distance;
    return FOG_OK;
}

static enum fog_status read_speed(const Fog__SetSpeed *speed, struct order *order,
                                  struct fog_error *error)
{
    if (!(speed->speed <= LIMIT_SPEED)) {
        return error_fail(error, FOG_INVALID, "a speed must be a number, of at most %d m/s",
                          LIMIT_SPEED);
    }
    *order = (struct order){.kind = ORDER_SET_SPEED,
                            .character = speed->character,
                            .speed = speed->speed,
                            .life_ms = speed->life_ms};
    return FOG_OK;
}

static enum fog_status read_action(const Fog__Command *command, const struct claims *claims,
                                   const struct scenes *scenes, struct order *order,
                                   struct fog_error *error)
{
    switch (command->action_case) {
    case FOG__COMMAND__ACTION_LEAVE:
        *order = (struct order){.kind = ORDER_LEAVE, .character = command->leave->character};
        return FOG_OK;
    case FOG__COMMAND__ACTION_TELEPORT:
        return read_teleport(command->teleport, claims, scenes, order, error);
    case FOG__COMMAND__ACTION_BLINK:
        return read_blink(command->blink, order, error);
    case FOG__COMMAND__ACTION_SET_SPEED:
        return read_speed(command->set_speed, order, error);
    default:
        return error_fail(error, FOG_INVALID, "the command is empty, or newer than this daemon");
    }
}

enum fog_status commands_read(const Fog__Command *command, const struct claims *claims,
                              const struct scenes *scenes, struct order *order,
                              struct fog_error *error)
{
    const bool is_player = claims->role == ROLE_PLAYER;
    if (is_player && (command->action_case != FOG__COMMAND__ACTION_LEAVE ||
                      command->leave->character != claims->character)) {
        return error_fail(error, FOG_FORBIDDEN, "a player may give no command but its own Leave");
    }
    const enum fog_status status = read_action(command, claims, scenes, order, error);
    if (status != FOG_OK) {
        return status;
    }
    order->is_from_player = is_player;
    if (order->character <= 0) {
        return error_fail(error, FOG_INVALID, "character %" PRId64 ": an id must be positive",
                          order->character);
    }
    return FOG_OK;
}
