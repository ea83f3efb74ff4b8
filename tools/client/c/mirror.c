#include "client/c/mirror.h"

#include <string.h>

#include "client/c/options.h"

enum fog_status mirror_init(struct fog_map *map, const struct fog_map_options *options,
                            struct trusted_keys *trusted, struct fog_error *error)
{
    *map = (struct fog_map){
        .info = {.context = options->context, .realm = "", .scene = ""},
        .trusted = trusted,
        .character = options->character,
        .group = options->group,
        .instance = options->instance,
        .floor = options->floor,
    };
    if (options->character != 0 && options->group != 0) {
        return error_fail(error, FOG_INVALID,
                          "a map is of a character or a group; a character's shows its groups'");
    }
    const enum fog_status status = client_options_name(map->realm, options->realm, "realm", error);
    return status != FOG_OK ? status
                            : client_options_name(map->scene, options->scene, "scene name", error);
}

void mirror_free(struct fog_map *map)
{
    client_layers_destroy(map->layers);
    client_legend_free(&map->legend);
}

bool mirror_lists(const struct fog_map *map, int64_t group)
{
    for (size_t i = 0; i < map->info.group_count; i++) {
        if (map->groups[i] == group) {
            return true;
        }
    }
    return false;
}

size_t mirror_find_layer(const struct fog_map *map, int64_t group)
{
    size_t layer = LAYER_OWN + 1;
    while (layer < LAYER_COUNT && map->layers->items[layer].group != group) {
        layer++;
    }
    return layer;
}

bool mirror_replace(struct fog_map *map, const struct geometry *geometry,
                    const struct tiles planes[PLANE_COUNT])
{
    struct client_layers *layers = client_layers_create(geometry, planes);
    if (layers == NULL) {
        return false;
    }
    client_layers_destroy(map->layers);
    map->layers = layers;
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        client_legend_drop(&map->legend, i);
    }
    map->dirty = geometry_rect(geometry);
    map->info.is_loaded = true;
    map->info.min_x = geometry->min_x;
    map->info.min_z = geometry->min_z;
    map->info.width = geometry->width;
    map->info.depth = geometry->depth;
    map->info.cell_size = geometry->cell_size;
    map->info.cells_x = geometry->cells_x;
    map->info.cells_z = geometry->cells_z;
    return true;
}

void mirror_measure(struct fog_map *map)
{
    const struct client_layers *layers = map->layers;
    struct fog_map_info *info = &map->info;
    info->walked_coverage = grid_coverage(layers->items[LAYER_OWN].planes[PLANE_WALKED]);
    /* Only a snapshot gives a map a scene. */
    info->signed_coverage =
        info->scene[0] == '\0' ? 0 : grid_coverage(client_layers_signed(layers));
    info->coverage = grid_coverage(client_layers_shown(layers));
    info->explored_fraction =
        (double)info->coverage / (double)geometry_full_coverage(&layers->geometry);
    info->landmark_count = map->legend.entries.count;
    info->landmark_changes = map->legend.changes;
    info->is_complete = true;
    for (size_t i = 0; i < info->group_count; i++) {
        info->is_complete &= mirror_find_layer(map, map->groups[i]) != LAYER_COUNT;
    }
}

static void describe(struct fog_map *map, const struct snapshot *snapshot)
{
    text_copy(map->realm, sizeof map->realm, snapshot->realm);
    text_copy(map->scene, sizeof map->scene, snapshot->scene);
    struct fog_map_info *info = &map->info;
    info->realm = map->realm;
    info->scene = map->scene;
    info->character = map->character = snapshot->character;
    info->floor = map->floor = snapshot->floor;
    info->group = snapshot->group;
    info->instance = snapshot->instance;
    info->tier = snapshot->tier;
    info->xp = snapshot->xp;
    info->epoch = snapshot->epoch;
    info->revision = snapshot->revision;
    info->time_ms = snapshot->time_ms;
    info->sample_time_ms = snapshot->sample_time_ms;
    info->groups = memcpy(map->groups, snapshot->groups, sizeof map->groups);
    info->group_count = snapshot->group == 0 ? snapshot->group_count : 0;
    info->perks = map->perks;
    info->perk_count = snapshot->perks.count;
    for (size_t i = 0; i < info->perk_count; i++) {
        map->perk_text[i] = snapshot->perks.items[i];
        map->perks[i] = (struct fog_perk){map->perk_text[i].name, map->perk_text[i].value};
    }
}

static bool drop_unlisted(struct fog_map *map)
{
    for (size_t i = LAYER_OWN + 1; i < LAYER_COUNT; i++) {
        const int64_t group = map->layers->items[i].group;
        if (group != 0 && !mirror_lists(map, group)) {
            if (!client_layers_replace(map->layers, i, NULL, &map->dirty)) {
                return false;
            }
            client_legend_drop(&map->legend, i);
        }
    }
    return true;
}

/* Once the layer has a snapshot's fog. */
static bool label(struct fog_map *map, size_t layer, const struct snapshot *snapshot)
{
    struct client_layer *held = &map->layers->items[layer];
    held->group = layer == LAYER_OWN ? 0 : snapshot->group;
    held->epoch = snapshot->epoch;
    held->revision = snapshot->revision;
    return client_legend_apply(&map->legend, layer, snapshot);
}

static bool take_own_fog(struct fog_map *map, const struct snapshot *snapshot)
{
    if (snapshot->is_update) {
        return client_layers_merge(map->layers, LAYER_OWN, snapshot->planes, &map->dirty);
    }
    if (map->layers == NULL || !geometry_equal(&snapshot->geometry, &map->layers->geometry) ||
        snapshot->instance != map->info.instance) {
        return mirror_replace(map, &snapshot->geometry, snapshot->planes);
    }
    if (snapshot->epoch != map->info.epoch) {
        client_layers_stop_drawing(map->layers, &map->dirty);
        map->dirty = geometry_rect(&snapshot->geometry);
    }
    return client_layers_replace(map->layers, LAYER_OWN, snapshot->planes, &map->dirty);
}

static bool take_own(struct fog_map *map, const struct snapshot *snapshot)
{
    if (!take_own_fog(map, snapshot)) {
        return false;
    }
    describe(map, snapshot);
    return label(map, LAYER_OWN, snapshot) && drop_unlisted(map);
}

static bool take_group(struct fog_map *map, const struct snapshot *snapshot)
{
    size_t layer = mirror_find_layer(map, snapshot->group);
    const bool is_new = layer == LAYER_COUNT;
    layer = is_new ? mirror_find_layer(map, 0) : layer;
    if (layer == LAYER_COUNT) {
        return false; /* One that is no longer listed could not be dropped. */
    }
    /* Set now, so that a merge that fails halfway leaves no ground without an owner. */
    map->layers->items[layer].group = snapshot->group;
    const bool is_taken =
        snapshot->is_update || is_new
            ? client_layers_merge(map->layers, layer, snapshot->planes, &map->dirty)
            : client_layers_replace(map->layers, layer, snapshot->planes, &map->dirty);
    return is_taken && label(map, layer, snapshot);
}

static enum fog_status decode(struct fog_map *map, struct bytes encoded, struct snapshot *snapshot,
                              struct fog_error *error)
{
    if (map->verify_one_in > 1 && map->info.is_loaded && ++map->updates % map->verify_one_in != 0 &&
        snapshot_decode_unverified(encoded, snapshot, error) == FOG_OK) {
        if (snapshot->is_update) {
            return FOG_OK;
        }
        snapshot_free(snapshot);
    }
    return snapshot_verify(encoded, map->trusted, snapshot, error);
}

enum fog_status mirror_apply(struct fog_map *map, struct bytes encoded, struct fog_event *event,
                             struct fog_error *error)
{
    struct snapshot snapshot;
    enum fog_status status = decode(map, encoded, &snapshot, error);
    if (status != FOG_OK) {
        return status;
    }
    status = mirror_admit(map, &snapshot, error);
    if (status == FOG_OK) {
        const bool is_taken =
            snapshot.group == map->group ? take_own(map, &snapshot) : take_group(map, &snapshot);
        status = is_taken ? FOG_OK : error_no_memory(error);
        event->is_update = snapshot.is_update;
        event->group = snapshot.group;
    }
    if (map->layers != NULL) {
        mirror_measure(map);
    }
    snapshot_free(&snapshot);
    return status;
}
