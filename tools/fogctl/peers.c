/* Who is connected, and sending them away. */
#include "fogctl/connection.h"
#include "fogctl/print.h"

enum {
    PAGE_PEERS = 1000
};

static const struct field FIELDS[] = {
    {"PEER", "peer", STYLE_NUMBER},
    {"ADDRESS", "address", STYLE_TEXT},
    {"ROLE", "role", STYLE_TEXT},
    {"SUBJECT", "subject", STYLE_TEXT},
    {"CHARACTER", "character", STYLE_NUMBER},
    {"STREAM", "stream", STYLE_TEXT},
    {"NUMBER", "number", STYLE_NUMBER},
    {"MAPS", "subscriptions", STYLE_NUMBER},
    {"FOLLOWS", "follows", STYLE_TEXT},
    {"UNSENT", "unsent_bytes", STYLE_BYTES},
    {"CONNECTED", "connected_ms", STYLE_DURATION},
    {"TOKEN LASTS", "token_life_ms", STYLE_DURATION},
    {0},
};

static enum fog_status fetch_peers(struct connection *connection, json_t *peers,
                                   struct fog_error *error)
{
    enum fog_status status = FOG_OK;
    for (size_t fetched = PAGE_PEERS; status == FOG_OK && fetched == PAGE_PEERS;) {
        const size_t count = json_array_size(peers);
        const json_t *last = count > 0 ? json_array_get(peers, count - 1) : NULL;
        json_t *arguments =
            json_pack("{s:O*, s:i}", "after", json_object_get(last, "peer"), "limit", PAGE_PEERS);
        json_t *page = NULL;
        status = connection_call(connection, "peers", arguments, &page, error);
        fetched = json_array_size(page);
        if (status == FOG_OK && json_array_extend(peers, page) != 0) {
            status = error_no_memory(error);
        }
        json_decref(page);
    }
    return status;
}

enum fog_status command_peers(const struct invocation *invocation, struct fog_error *error)
{
    struct connection connection;
    enum fog_status status = connection_open(&connection, invocation, NULL, error);
    if (status != FOG_OK) {
        return status;
    }
    json_t *peers = json_array();
    status = fetch_peers(&connection, peers, error);
    connection_close(&connection);
    if (status == FOG_OK && invocation_has(invocation, OPTION_JSON)) {
        print_json(peers);
    } else if (status == FOG_OK) {
        print_table(FIELDS, peers, "Nobody is connected.");
    }
    json_decref(peers);
    return status;
}

static void print_kicked(const json_t *answer)
{
    const json_int_t count = json_integer_value(json_object_get(answer, "kicked"));
    printf("Kicked %" JSON_INTEGER_FORMAT " peer%s.\n", count, plural((uint64_t)count));
}

enum fog_status command_kick(const struct invocation *invocation, struct fog_error *error)
{
    json_t *arguments =
        invocation->operand != NULL
            ? json_pack("{s:I}", "peer", (json_int_t)invocation->operand_value.integer)
            : json_pack("{s:s}", "subject", invocation->options[OPTION_SUBJECT].text);
    return connection_query(invocation, connection_add_person(arguments), print_kicked, error);
}
