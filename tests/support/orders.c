#include "support/orders.h"

#include "support/test.h"

#define SEND(peer, member, MEMBER, action)                                                         \
    send_command(peer,                                                                             \
                 (Fog__Command){.action_case = FOG__COMMAND__ACTION_##MEMBER, .member = (action)})

struct encoded_ground {
    Fog__Ground ground;
    Fog__Disc disc;
    Fog__Rect rect;
};

static Fog__Ground *encode(struct ground ground, struct encoded_ground *encoded)
{
    *encoded = (struct encoded_ground){FOG__GROUND__INIT, FOG__DISC__INIT, FOG__RECT__INIT};
    Fog__Ground *message = &encoded->ground;
    message->scene = (char *)ground.scene;
    message->instance = ground.instance;
    message->floor = ground.floor;
    if (ground.region != NULL) {
        message->shape_case = FOG__GROUND__SHAPE_REGION;
        message->region = (char *)ground.region;
    } else if (ground.radius != 0) {
        encoded->disc = (Fog__Disc){encoded->disc.base, ground.x, ground.z, ground.radius};
        message->shape_case = FOG__GROUND__SHAPE_DISC;
        message->disc = &encoded->disc;
    } else if (ground.width != 0 || ground.depth != 0) {
        encoded->rect =
            (Fog__Rect){encoded->rect.base, ground.x, ground.z, ground.width, ground.depth};
        message->shape_case = FOG__GROUND__SHAPE_RECT;
        message->rect = &encoded->rect;
    }
    return ground.scene ? message : NULL;
}

void send_command(struct peer *peer, Fog__Command command)
{
    command.base.descriptor = &fog__command__descriptor;
    command.number = peer->next_number++;
    peer_send(peer, (Fog__ClientMessage){.body_case = FOG__CLIENT_MESSAGE__BODY_COMMAND,
                                         .command = &command});
}

void send_grant(struct peer *peer, struct whom whom, struct ground ground)
{
    struct encoded_ground encoded;
    Fog__Grant grant = FOG__GRANT__INIT;
    grant.character = whom.character;
    grant.group = whom.group;
    grant.ground = encode(ground, &encoded);
    SEND(peer, grant, GRANT, &grant);
}

void send_copy(struct peer *peer, int64_t character, int64_t from_character, struct ground ground)
{
    struct encoded_ground encoded;
    Fog__Copy copy = FOG__COPY__INIT;
    copy.character = character;
    copy.from_character = from_character;
    copy.ground = encode(ground, &encoded);
    SEND(peer, copy, COPY, &copy);
}

void send_import(struct peer *peer, struct bytes file, int64_t character, uint32_t floor)
{
    Fog__Import import = FOG__IMPORT__INIT;
    import.file = (ProtobufCBinaryData){file.size, (uint8_t *)file.data};
    import.character = character;
    import.floor = floor;
    SEND(peer, import_fow, IMPORT_FOW, &import);
}

void send_join_group(struct peer *peer, int64_t character, int64_t group)
{
    Fog__JoinGroup join = FOG__JOIN_GROUP__INIT;
    join.character = character;
    join.group = group;
    SEND(peer, join_group, JOIN_GROUP, &join);
}

void send_leave_group(struct peer *peer, int64_t character, int64_t group, bool keep_ground)
{
    Fog__LeaveGroup leave = FOG__LEAVE_GROUP__INIT;
    leave.character = character;
    leave.group = group;
    leave.keep_ground = keep_ground;
    SEND(peer, leave_group, LEAVE_GROUP, &leave);
}

void send_set_tier(struct peer *peer, int64_t character, int32_t tier)
{
    Fog__SetTier set = FOG__SET_TIER__INIT;
    set.character = character;
    set.tier = tier;
    SEND(peer, set_tier, SET_TIER, &set);
}

void send_set_multiplier(struct peer *peer, int64_t character, float multiplier)
{
    Fog__SetMultiplier set = FOG__SET_MULTIPLIER__INIT;
    set.character = character;
    set.multiplier = multiplier;
    SEND(peer, set_multiplier, SET_MULTIPLIER, &set);
}

void send_close_instance(struct peer *peer, const char *scene, uint64_t instance)
{
    Fog__CloseInstance closing = FOG__CLOSE_INSTANCE__INIT;
    closing.scene = (char *)scene;
    closing.instance = instance;
    SEND(peer, close_instance, CLOSE_INSTANCE, &closing);
}

void send_reset(struct peer *peer, struct whom whom, struct ground ground, bool take_back_xp)
{
    struct encoded_ground encoded;
    Fog__Reset reset = FOG__RESET__INIT;
    reset.character = whom.character;
    reset.group = whom.group;
    reset.everyone = whom.everyone;
    reset.ground = encode(ground, &encoded);
    reset.take_back_xp = take_back_xp;
    SEND(peer, reset, RESET, &reset);
}

void send_restore(struct peer *peer, struct bytes snapshot, bool unverified, bool continues)
{
    Fog__Restore restore = FOG__RESTORE__INIT;
    restore.snapshot = (ProtobufCBinaryData){snapshot.size, (uint8_t *)snapshot.data};
    restore.unverified = unverified;
    restore.continues = continues;
    SEND(peer, restore, RESTORE, &restore);
}

void send_erase(struct peer *peer, int64_t character)
{
    Fog__Erase erase = FOG__ERASE__INIT;
    erase.character = character;
    SEND(peer, erase, ERASE, &erase);
}

void send_expect_refusal(struct peer *peer, enum fog_status status, const char *part_of_message)
{
    const Fog__ServerMessage *message;
    while ((message = peer_read(peer)) && message->body_case == FOG__SERVER_MESSAGE__BODY_ACK) {
        ck_assert_msg(peer->ack.number + 1 < peer->next_number,
                      "the command was accepted, where \"%s\" was due", part_of_message);
    }
    ck_assert(message != NULL && message->body_case == FOG__SERVER_MESSAGE__BODY_REFUSAL);
    const Fog__Refusal *refusal = message->refusal;
    ck_assert_uint_eq(refusal->first_number, peer->next_number - 1);
    peer_check_error(refusal->error, status, part_of_message);
    peer_await_acks(peer);
}
