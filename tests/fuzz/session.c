/* An admin, a source and a player, who say whatever the tape has them say to a real hub. */
#include "protocol/session.h"
#include "fuzz/samples.h"
#include "fuzz/site.h"
#include "fuzz/tape.h"
#include "wire/frame.h"

/* The arguments of each peer's token. The first is on the admin socket, and needs none. */
static const char *const roles[] = {
    NULL,
    "{\"role\":\"source\",\"scenes\":[\"inn\",\"cave\"]}",
    "{\"role\":\"player\",\"character\":1,\"report\":{\"scene\":\"inn\",\"x\":2,\"z\":2,\"speed\":"
    "9}}",
};

struct guest {
    struct transport transport;
    struct session *session; /* NULL until it speaks, and once it has been sent away. */
    uint64_t sent;           /* The number of its last sample or command. */
    uint64_t acked;
};

struct party {
    struct service *service;
    struct guest guests[COUNT_OF(roles)];
    bool has_been_acked;
};

static void ignore_update(struct transport *transport)
{
    (void)transport;
}

static void drop(struct transport *transport)
{
    CONTAINER_OF(transport, struct guest, transport)->session = NULL;
}

static void hang_up(struct guest *guest)
{
    if (guest->session != NULL) {
        session_close(guest->session);
        guest->session = NULL;
    }
}

static void check_message(struct guest *guest, const Fog__ServerMessage *message)
{
    if (message->body_case == FOG__SERVER_MESSAGE__BODY_WELCOME && message->welcome->ack != NULL) {
        guest->sent = guest->acked = message->welcome->ack->number;
    } else if (message->body_case == FOG__SERVER_MESSAGE__BODY_ACK) {
        MUST(message->ack->number >= guest->acked);
        guest->acked = message->ack->number;
    } else if (message->body_case == FOG__SERVER_MESSAGE__BODY_ANSWER) {
        const Fog__Error *refusal = message->answer->error;
        json_t *answer = json_loads(message->answer->json, 0, NULL);
        MUST(refusal == NULL ? answer != NULL : refusal->status != FOG__STATUS__NO_MEMORY);
        json_decref(answer);
    } else if (message->body_case == FOG__SERVER_MESSAGE__BODY_GOODBYE) {
        MUST(message->goodbye->message[0] != '\0');
    }
}

/* Whatever a peer has sent, it gets whole and well-formed frames. */
static void read_output(struct guest *guest)
{
    for (struct bytes output; (output = session_output(guest->session)).size > 0;) {
        struct fog_error error;
        struct arena arena = {0};
        struct bytes body;
        MUST_SUCCEED(frame_peek(output, LIMIT_FRAME_BYTES, &body, &error));
        MUST(body.data != NULL);
        const Fog__ServerMessage *message =
            message_decode(&arena, &fog__server_message__descriptor, body, &error);
        MUST(message != NULL);
        check_message(guest, message);
        arena_free(&arena);
        session_sent(guest->session, FRAME_HEADER_BYTES + body.size);
    }
    if (session_is_over(guest->session)) {
        hang_up(guest);
    }
}

static void wait_and_read(struct party *party, int64_t elapsed_ms)
{
    site_run(party->service, elapsed_ms);
    for (struct guest *guest = party->guests; guest < party->guests + COUNT_OF(roles); guest++) {
        if (guest->session != NULL) {
            read_output(guest);
        }
        party->has_been_acked |= guest->acked > 0;
    }
}

static void send_bytes(struct guest *guest, struct bytes bytes)
{
    if (guest->session != NULL && session_wants_input(guest->session)) {
        session_receive(guest->session, bytes);
    }
}

static void send_message(struct guest *guest, const Fog__ClientMessage *message)
{
    struct buffer frame = {0};
    frame_write(&frame, &message->base);
    send_bytes(guest, buffer_bytes(&frame));
    buffer_free(&frame);
}

static void greet(struct party *party, struct guest *guest, const char *role)
{
    json_t *minted = role != NULL ? site_call(party->service, "token", role, false) : NULL;
    MUST(role == NULL || minted != NULL);
    Fog__Hello hello = FOG__HELLO__INIT;
    hello.version = 1;
    hello.token = role != NULL ? (char *)json_string_value(json_object_get(minted, "token")) : "";
    hello.stream = "game";
    Fog__ClientMessage message = FOG__CLIENT_MESSAGE__INIT;
    message.body_case = FOG__CLIENT_MESSAGE__BODY_HELLO;
    message.hello = &hello;
    send_message(guest, &message);
    json_decref(minted);
    wait_and_read(party, 10);
}

static void send_call(struct guest *guest, struct bytes *tape)
{
    Fog__Call call = FOG__CALL__INIT;
    tape_call(tape, &call);
    Fog__ClientMessage message = FOG__CLIENT_MESSAGE__INIT;
    message.body_case = FOG__CLIENT_MESSAGE__BODY_CALL;
    message.call = &call;
    send_message(guest, &message);
    free(call.arguments);
}

/* Gives a command the file that it would otherwise never have. */
static void attach_file(const struct service *service, Fog__Command *command, struct buffer *file)
{
    if (command->action_case == FOG__COMMAND__ACTION_IMPORT_FOW) {
        sample_write_fow(file);
        command->import_fow->file = (ProtobufCBinaryData){file->size, file->data};
    } else if (command->action_case == FOG__COMMAND__ACTION_RESTORE) {
        sample_sign_snapshot(NULL, keyring_snapshot_key(&service->trust.keyring), file);
        command->restore->snapshot = (ProtobufCBinaryData){file->size, file->data};
    }
}

/* A stream's next batch or command. */
static void send_numbered(struct party *party, struct guest *guest, struct bytes *tape,
                          bool is_command)
{
    struct arena arena = {0};
    struct buffer file = {0};
    Fog__ClientMessage message = FOG__CLIENT_MESSAGE__INIT;
    if (is_command && (message.command = tape_message(tape, &fog__command__descriptor, &arena))) {
        message.body_case = FOG__CLIENT_MESSAGE__BODY_COMMAND;
        message.command->number = ++guest->sent;
        attach_file(party->service, message.command, &file);
    } else if ((message.samples = tape_message(tape, &fog__samples__descriptor, &arena))) {
        message.body_case = FOG__CLIENT_MESSAGE__BODY_SAMPLES;
        message.samples->first_number = guest->sent + 1;
        guest->sent += message.samples->n_character;
    }
    send_message(guest, &message);
    buffer_free(&file);
    arena_free(&arena);
}

static void send_anything(struct guest *guest, struct bytes *tape)
{
    struct arena arena = {0};
    const Fog__ClientMessage *message =
        tape_message(tape, &fog__client_message__descriptor, &arena);
    if (message != NULL) {
        send_message(guest, message);
    }
    arena_free(&arena);
}

static void do_something_unusual(struct party *party, struct guest *guest, struct bytes *tape)
{
    switch (tape_byte(tape) % 4) {
    case 0:
        send_bytes(guest, tape_bytes(tape));
        break;
    case 1:
        hang_up(guest);
        break;
    case 2:
        wait_and_read(party, INT64_C(100) << tape_byte(tape) % 24);
        break;
    default:
        /* Whatever was accepted must also replay. */
        party->service = site_crash(party->service);
    }
}

static void take_step(struct party *party, struct bytes *tape)
{
    const uint8_t who = tape_byte(tape);
    const size_t index = who % 8 < COUNT_OF(roles) ? who % 8 : 0;
    struct guest *guest = &party->guests[index];
    if (guest->session == NULL) {
        *guest = (struct guest){.transport = {ignore_update, drop}};
        guest->session = session_open(&party->service->hub, &guest->transport, "here", index == 0);
        if (who < TAPE_UNUSUAL) {
            greet(party, guest, roles[index]);
        }
    }
    const uint8_t deed = tape_byte(tape);
    if (deed >= TAPE_UNUSUAL) {
        do_something_unusual(party, guest, tape);
    } else if (deed % 8 < 4) {
        send_numbered(party, guest, tape, deed % 8 > 0);
    } else if (deed % 8 < 6) {
        send_call(guest, tape);
    } else {
        send_anything(guest, tape);
    }
    if (deed / 8 % 2 == 0) {
        wait_and_read(party, 100);
    }
}

bool session_play(struct service **service, struct bytes tape)
{
    struct party party = {.service = *service};
    while (tape.size > 0) {
        take_step(&party, &tape);
    }
    wait_and_read(&party, 100);
    hub_drop_all(&party.service->hub);
    *service = party.service;
    return party.has_been_acked;
}

static bool run_session(const struct fuzz_target *target, struct bytes tape)
{
    (void)target;
    struct service *service = site_open();
    const bool has_been_acked = session_play(&service, tape);
    service_destroy(service);
    return has_been_acked;
}

const struct fuzz_target session_targets[] = {
    {.name = "session", .run = run_session, .sow = tape_sow},
    {0},
};
