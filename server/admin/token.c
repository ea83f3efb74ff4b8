/* Minting tokens with the realm's own key. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "admin/handlers.h"

static const int64_t day_ms = INT64_C(24) * 60 * 60 * 1000;

static enum fog_status read_scenes(struct request *request, struct claims *claims)
{
    const json_t *scenes = json_object_get(request->arguments, "scenes");
    claims->limits_scenes = scenes != NULL;
    if (scenes != NULL && !json_is_array(scenes)) {
        return error_fail(&request->error, FOG_INVALID, "scenes must be an array of names");
    }
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        const char *name = json_string_value(json_array_get(scenes, i));
        if (!scenes_find(&request->admin->engine->world.scenes, name ? name : "",
                         &request->error)) {
            return request->error.status;
        }
        char *copy = strdup(name ? name : "");
        if (copy == NULL || !ARRAY_PUSH(&claims->scenes, copy)) {
            free(copy);
            return error_no_memory(&request->error);
        }
    }
    return FOG_OK;
}

static enum fog_status read_claims(struct request *request, struct claims *claims)
{
    struct fog_error *error = &request->error;
    const char *role = NULL;
    const char *subject = NULL;
    int64_t life_ms = day_ms;
    if (request_text(request, "role", REQUIRED, &role) != FOG_OK ||
        role_from_name(role, &claims->role, error) != FOG_OK ||
        request_integer(request, "character", claims->role == ROLE_PLAYER ? REQUIRED : OPTIONAL, 1,
                        INT64_MAX, &claims->character) != FOG_OK ||
        request_integer(request, "life_ms", OPTIONAL, 1000, 3653 * day_ms, &life_ms) != FOG_OK ||
        request_text(request, "subject", OPTIONAL, &subject) != FOG_OK ||
        (subject != NULL && text_check_name(subject, "subject", error) != FOG_OK)) {
        return error->status;
    }
    if (claims->character != 0 && claims->role != ROLE_PLAYER) {
        return error_fail(error, FOG_INVALID, "only a player's token is bound to a character");
    }
    if (subject == NULL && claims->role == ROLE_PLAYER) {
        snprintf(claims->subject, sizeof claims->subject, "%" PRId64, claims->character);
    } else {
        text_copy(claims->subject, sizeof claims->subject,
                  subject ? subject : role_name(claims->role));
    }
    claims->issued_ms = request->admin->engine->now.wall_ms;
    claims->expires_ms = (claims->issued_ms + life_ms + 999) / 1000 * 1000;
    const json_t *report = json_object_get(request->arguments, "report");
    if (report != NULL && claims->role != ROLE_PLAYER) {
        return error_fail(error, FOG_INVALID, "only a player's token needs leave to report");
    }
    if (report != NULL &&
        (report_claim_read(report, &claims->report, error) != FOG_OK ||
         !scenes_find(&request->admin->engine->world.scenes, claims->report.scene, error))) {
        return error->status;
    }
    return read_scenes(request, claims);
}

static enum fog_status answer_with_token(struct request *request, const struct claims *claims)
{
    const struct admin *admin = request->admin;
    char *token =
        token_mint(claims, admin->engine->realm, keyring_token_key(&admin->hub->trust->keyring));
    enum fog_status status;
    if (token != NULL && strlen(token) > LIMIT_TOKEN_BYTES) {
        status =
            error_fail(&request->error, FOG_OVER_LIMIT,
                       "so many scenes take a token past the limit of %d bytes", LIMIT_TOKEN_BYTES);
    } else {
        status =
            request_answer(request, json_pack("{s:s, s:s, s:s, s:I}", "token", token, "subject",
                                              claims->subject, "role", role_name(claims->role),
                                              "expires_ms", (json_int_t)claims->expires_ms));
    }
    free(token);
    return status;
}

static enum fog_status mint(struct request *request)
{
    struct claims claims = {0};
    enum fog_status status = read_claims(request, &claims);
    if (status == FOG_OK) {
        status = answer_with_token(request, &claims);
    }
    if (status == FOG_OK) {
        request_audit(request, "token", "role %s, subject \"%s\", for %" PRId64 " s",
                      role_name(claims.role), claims.subject,
                      (claims.expires_ms - claims.issued_ms) / 1000);
    }
    claims_free(&claims);
    return status;
}

const struct call_handler token_call = {
    "token", ROLES_ADMIN, " role subject character scenes life_ms report by ", .prepare = mint};
