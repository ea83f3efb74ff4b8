#include "daemon/settings.h"

static bool apply_scenes(const struct config *config, struct scenes *scenes)
{
    for (size_t i = 0; i < scenes->by_id.count; i++) {
        scenes->by_id.items[i]->is_active = false;
    }
    for (size_t i = 0; i < config->scenes.count; i++) {
        const struct scene_plan *plan = &config->scenes.items[i];
        struct scene *scene = scenes_find(scenes, plan->name, NULL);
        if (scene == NULL && (scene = scenes_add(scenes, plan)) == NULL) {
            return false;
        }
        scene->plan.rules = plan->rules;
        scene->is_active = true;
    }
    return true;
}

static bool apply_token_keys(const struct config *config, struct trust *trust)
{
    const struct keyring *own = &trust->keyring;
    trust->token_keys.count = 0;
    bool has_room = true;
    for (size_t i = 0; i < own->token_key_count; i++) {
        has_room = has_room && ARRAY_PUSH(&trust->token_keys, own->token_keys[i]);
    }
    for (size_t i = 0; i < config->token_keys.count; i++) {
        has_room = has_room && ARRAY_PUSH(&trust->token_keys, config->token_keys.items[i]);
    }
    return has_room;
}

enum fog_status settings_apply(const struct config *config, struct engine *engine,
                               struct trust *trust, struct fog_error *error)
{
    const struct server_config *server = &config->server;
    if (server->realm[0] != '\0') {
        text_copy(engine->realm, sizeof engine->realm, server->realm);
    }
    engine->limits = (struct engine_limits){
        .cache_bytes = server->cache_bytes,
        .unload_after_ms = server->unload_after_ms,
        .checkpoint_after_ms = server->checkpoint_after_ms,
        .replay_limit_cells = server->replay_limit_cells,
        .stream_expiry_ms = server->stream_expiry_ms,
    };
    engine->patience_ms = server->unload_after_ms;
    engine->world.tiers = config->tiers;
    return apply_scenes(config, &engine->world.scenes) && apply_token_keys(config, trust)
               ? FOG_OK
               : error_no_memory(error);
}
