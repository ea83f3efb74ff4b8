#include "client/c/mirror.h"

#include <inttypes.h>
#include <stdlib.h>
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
    const enum fog_status status = client_options_name(map->realm, options->realm, "realm", error);
    return status != FOG_OK ? status
                            : client_options_name(map->scene, options->scene, "scene name", error);
}

static void ground_destroy(struct mirror_ground *ground)
{
    if (ground != NULL) {
        grid_destroy(ground->planes[PLANE_WALKED]);
        grid_destroy(ground->planes[PLANE_GIVEN]);
        grid_destroy(ground->drawn);
        free(ground);
    }
}

void mirror_free(struct fog_map *map)
{
    ground_destroy(map->ground);
}

static enum fog_status check_wanted(const struct fog_map *map, const struct snapshot *snapshot,
                                    struct fog_error *error)
{
    if (map->realm[0] != '\0' && strcmp(map->realm, snapshot->realm) != 0) {
        return error_fail(error, FOG_FORBIDDEN, "the snapshot is from realm \"%s\", not \"%s\"",
                          snapshot->realm, map->realm);
    }
    if (map->character != 0 && map->character != snapshot->character) {
        return error_fail(error, FOG_FORBIDDEN,
                          "the snapshot is of character %" PRId64 ", not %" PRId64,
                          snapshot->character, map->character);
    }
    if (map->scene[0] != '\0' &&
        (strcmp(map->scene, snapshot->scene) != 0 || map->floor != snapshot->floor)) {
        return error_fail(error, FOG_FORBIDDEN,
                          "the snapshot is of scene \"%s\" floor %u, not \"%s\" floor %u",
                          snapshot->scene, snapshot->floor, map->scene, map->floor);
    }
    return FOG_OK;
}

static bool is_older(const struct snapshot *snapshot, const struct fog_map_info *held)
{
    if (snapshot->epoch != held->epoch) {
        return snapshot->epoch < held->epoch;
    }
    if (snapshot->revision != held->revision) {
        return snapshot->revision < held->revision;
    }
    /* XP earned in another scene leaves the version alone, so only the time can order these. */
    return snapshot->time_ms < held->time_ms && snapshot->xp != held->xp;
}

static bool continues(const struct fog_map *map, const struct snapshot *snapshot)
{
    return map->ground != NULL && snapshot->epoch == map->info.epoch &&
           geometry_equal(&snapshot->geometry, &map->ground->geometry);
}

static enum fog_status check_version(const struct fog_map *map, const struct snapshot *snapshot,
                                     struct fog_error *error)
{
    const struct fog_map_info *held = &map->info;
    if (held->is_loaded && is_older(snapshot, held)) {
        return error_fail(error, FOG_STALE,
                          "the snapshot (epoch %" PRIu64 ", revision %" PRIu64
                          ") is older than the map held (epoch %" PRIu64 ", revision %" PRIu64 ")",
                          snapshot->epoch, snapshot->revision, held->epoch, held->revision);
    }
    if (snapshot->is_update &&
        (!continues(map, snapshot) || snapshot->base_revision > held->revision)) {
        return error_fail(error, FOG_GAP,
                          "this is an update to revision %" PRIu64 " of epoch %" PRIu64
                          ", which is not held; a whole snapshot is needed first",
                          snapshot->base_revision, snapshot->epoch);
    }
    return FOG_OK;
}

static bool merge(struct mirror_ground *ground, const struct tiles planes[PLANE_COUNT],
                  struct cell_rect *changed)
{
    for (size_t i = 0; i < PLANE_COUNT; i++) {
        if (ground->planes[i] == NULL) {
            ground->planes[i] = grid_create(&ground->geometry);
        }
        if (ground->planes[i] == NULL ||
            tiles_merge(&planes[i], ground->planes[i], 0, changed) != FOG_OK ||
            (ground->drawn != NULL &&
             tiles_merge(&planes[i], ground->drawn, 0, changed) != FOG_OK)) {
            return false;
        }
    }
    return true;
}

bool mirror_replace(struct fog_map *map, const struct geometry *geometry,
                    const struct tiles planes[PLANE_COUNT])
{
    struct mirror_ground *ground = calloc(1, sizeof *ground);
    if (ground == NULL) {
        return false;
    }
    ground->geometry = *geometry;
    if (!merge(ground, planes, &(struct cell_rect){0})) {
        ground_destroy(ground);
        return false;
    }
    ground_destroy(map->ground);
    map->ground = ground;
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
    const struct mirror_ground *ground = map->ground;
    const struct grid *walked = ground->planes[PLANE_WALKED];
    const struct grid *given = ground->planes[PLANE_GIVEN];
    const uint64_t joint =
        grid_coverage(given) == 0 ? grid_coverage(walked) : grid_joint_coverage(walked, given);
    struct fog_map_info *info = &map->info;
    info->walked_coverage = grid_coverage(walked);
    /* Only a snapshot gives a map a scene. */
    info->signed_coverage = info->scene[0] == '\0' ? 0 : joint;
    info->coverage = ground->drawn == NULL ? joint : grid_coverage(ground->drawn);
    info->explored_fraction =
        (double)info->coverage / (double)geometry_full_coverage(&ground->geometry);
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
    info->tier = snapshot->tier;
    info->xp = snapshot->xp;
    info->epoch = snapshot->epoch;
    info->revision = snapshot->revision;
    info->time_ms = snapshot->time_ms;
    info->sample_time_ms = snapshot->sample_time_ms;
    mirror_measure(map);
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

enum fog_status mirror_apply(struct fog_map *map, struct bytes encoded, bool *is_update,
                             struct fog_error *error)
{
    struct snapshot snapshot;
    enum fog_status status = decode(map, encoded, &snapshot, error);
    if (status != FOG_OK) {
        return status;
    }
    status = check_wanted(map, &snapshot, error);
    if (status == FOG_OK) {
        status = check_version(map, &snapshot, error);
    }
    if (status == FOG_OK) {
        /* Fog only lifts within an epoch, so merging a whole snapshot dirties just what is new. */
        const bool is_applied = continues(map, &snapshot)
                                    ? merge(map->ground, snapshot.planes, &map->dirty)
                                    : mirror_replace(map, &snapshot.geometry, snapshot.planes);
        status = is_applied ? FOG_OK : error_no_memory(error);
    }
    if (status == FOG_OK) {
        describe(map, &snapshot);
        *is_update = snapshot.is_update;
    }
    snapshot_free(&snapshot);
    return status;
}
