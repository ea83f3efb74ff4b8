#include "client/c/pace.h"

#include <string.h>

#include "base/array.h"
#include "base/limits.h"
#include "wire/base64url.h"

static const char json_space[] = " \t\r\n";

/* From a string's opening quote to its closing one, or to the last character if it has none. */
static const char *string_end(const char *at)
{
    while (at[1] != '\0' && *++at != '"') {
        at += at[0] == '\\' && at[1] != '\0';
    }
    return at;
}

/* The text from the value of a top-level member on. One word is not worth a JSON library. */
static const char *find_member(const char *json, const char *quoted_name)
{
    int depth = 0;
    for (const char *at = json; *at != '\0'; at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at == '"') {
            const bool is_named = depth == 1 && strncmp(at, quoted_name, strlen(quoted_name)) == 0;
            at = string_end(at);
            const char *after = at + 1 + strspn(at + 1, json_space);
            if (is_named && *after == ':') {
                return after + 1 + strspn(after + 1, json_space);
            }
        }
    }
    return "";
}

void client_pace_adopt(struct client_pace *pace, const char *token)
{
    static const char player[] = "\"player\"";
    const char *dot = token == NULL ? NULL : strchr(token, '.');
    char claims[LIMIT_TOKEN_BYTES] = "";
    size_t size;
    pace->is_player =
        dot != NULL &&
        base64url_decode((struct bytes){(const uint8_t *)dot + 1, strcspn(dot + 1, ".")},
                         (uint8_t *)claims, sizeof claims - 1, &size) &&
        strncmp(find_member(claims, "\"role\""), player, strlen(player)) == 0;
}

void client_pace_tick(struct client_pace *pace, int64_t now_ms)
{
    if (pace->spent_milliunits > 0) {
        const int64_t earned = (now_ms - pace->counted_at_ms) * PACE_UNITS_A_SECOND;
        pace->spent_milliunits -= MIN_OF(earned, pace->spent_milliunits);
    }
    pace->counted_at_ms = now_ms;
}

size_t client_pace_allowance(const struct client_pace *pace)
{
    const int64_t left = PACE_BURST_UNITS - (pace->spent_milliunits + 999) / 1000;
    return pace->is_player ? (size_t)MAX_OF(left, 0) : SIZE_MAX;
}

void client_pace_spend(struct client_pace *pace, size_t units)
{
    if (pace->is_player) {
        pace->spent_milliunits += (int64_t)units * 1000;
    }
}
