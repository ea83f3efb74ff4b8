#include "client/c/stream.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Unthinned, 74 s of 10,000 characters at 5 Hz: a minute's outage and its backoff. */
    DEFAULT_QUEUE_REPORTS = 4000000,
    HEADROOM_REPORTS = 1 << 18,
};

void client_stream_init(struct client_stream *stream, const struct fog_options *options,
                        struct fog_client_info *info, struct client_events *events,
                        struct client_pace *pace)
{
    *stream = (struct client_stream){
        .info = info,
        .events = events,
        .pace = pace,
        .limit_reports =
            options->queue_reports > 0 ? options->queue_reports : DEFAULT_QUEUE_REPORTS,
        .may_thin = (options->flags & FOG_NO_THINNING) == 0,
        .thinning.max_gap_ms = options->max_gap_ms > 0 ? options->max_gap_ms : 15000,
        .thinning.max_step = options->max_step > 0 ? options->max_step : 120,
        .thinning.max_speed = options->max_speed > 0 ? options->max_speed : 60,
    };
    backlog_init(&stream->backlog);
}

static void forget_scenes(struct client_stream *stream)
{
    while (stream->scenes.count > 0) {
        free(stream->scenes.items[--stream->scenes.count]);
    }
}

void client_stream_free(struct client_stream *stream)
{
    thinning_free(&stream->thinning);
    backlog_drop(&stream->backlog, stream->backlog.count);
    parcels_release(&stream->parcels, UINT64_MAX);
    forget_scenes(stream);
    free(stream->scenes.items);
}

static enum fog_status add_scene(struct client_stream *stream, const char *scene,
                                 struct fog_error *error)
{
    const enum fog_status status = text_check_name(scene, "scene name", error);
    if (status != FOG_OK) {
        return status;
    }
    if (stream->scenes.count == LIMIT_SCENES) {
        if (stream->backlog.count > 0) {
            return error_fail(error, FOG_OVER_LIMIT,
                              "\"%s\" is past the limit of %d scene names; tell copies of a scene "
                              "apart by instance",
                              scene, LIMIT_SCENES);
        }
        forget_scenes(stream);
    }
    char *copy = strdup(scene);
    if (copy == NULL || !ARRAY_PUSH(&stream->scenes, copy)) {
        free(copy);
        return error_no_memory(error);
    }
    stream->latest_scene = stream->scenes.count - 1;
    return FOG_OK;
}

/* Sets latest_scene. Searching on from the last one suits a game that visits its scenes in turn. */
static bool find_scene(struct client_stream *stream, const char *scene)
{
    for (size_t i = 0; i < stream->scenes.count; i++) {
        const size_t at = (stream->latest_scene + i) % stream->scenes.count;
        if (strcmp(stream->scenes.items[at], scene) == 0) {
            stream->latest_scene = at;
            return true;
        }
    }
    return false;
}

void client_stream_thin(struct client_stream *stream, size_t target, size_t effort)
{
    struct thinning *thinning = &stream->thinning;
    struct fog_client_info *info = stream->info;
    if (!stream->may_thin ||
        (thinning->is_exhausted && info->reported < stream->next_thinning_report)) {
        return;
    }
    thinning->is_exhausted = false;
    thinning_work(thinning, &stream->backlog, stream->numbered, target, effort);
    client_stream_count_thinned(stream);
    stream->next_thinning_report = info->reported + stream->backlog.count / 64 + 1;
}

void client_stream_count_thinned(struct client_stream *stream)
{
    stream->info->thinned += stream->info->queued - stream->backlog.count;
    stream->info->queued = stream->backlog.count;
}

/* Starts before the queue is full, so that each report pays for a little, and more as it fills. */
static void thin_ahead(struct client_stream *stream, size_t count)
{
    const size_t headroom = MIN_OF(stream->limit_reports / 8 + 1, (size_t)HEADROOM_REPORTS);
    const size_t target = stream->limit_reports - headroom;
    if (stream->backlog.count <= target) {
        return;
    }
    stream->owed_effort += count * (4 + 28 * (stream->backlog.count - target) / headroom);
    /* Finding its place costs a step for each page, which too small an effort would not repay. */
    if (stream->owed_effort > stream->backlog.count / BACKLOG_PAGE_REPORTS) {
        client_stream_thin(stream, target, stream->owed_effort);
        stream->owed_effort = 0;
    }
}

static enum fog_status make_room(struct client_stream *stream, size_t count,
                                 struct fog_error *error)
{
    const size_t limit = stream->limit_reports;
    if (count > limit) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "%zu samples at once are more than the queue's %zu; report fewer at a "
                          "time, or raise queue_reports",
                          count, limit);
    }
    thin_ahead(stream, count);
    if (stream->backlog.count > limit - count) {
        client_stream_thin(stream, limit - count, MAX_OF(64 * count, (size_t)THINNING_RUSH_EFFORT));
    }
    if (stream->backlog.count > limit - count) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the queue of %zu reports is full; poll until the daemon has "
                          "acknowledged some, or raise queue_reports",
                          limit);
    }
    return FOG_OK;
}

static enum fog_status check_usable(const struct client_stream *stream, struct fog_error *error)
{
    if (stream->is_closing) {
        return error_fail(error, FOG_CONFLICT, "the stream is closed; report with a new client");
    }
    if (stream->name[0] == '\0') {
        return error_fail(error, FOG_INVALID, "this client has no stream; name one in its options");
    }
    return FOG_OK;
}

static enum fog_status append(struct client_stream *stream, struct report_head head,
                              const struct fog_sample *samples, size_t count,
                              struct fog_error *error)
{
    if (backlog_append(&stream->backlog, head, samples, count, stream->info->reported + 1) !=
        FOG_OK) {
        return error_no_memory(error);
    }
    stream->info->reported += count;
    stream->info->queued = stream->backlog.count;
    return FOG_OK;
}

enum fog_status client_stream_report(struct client_stream *stream, enum report_kind kind,
                                     const char *scene, uint64_t instance,
                                     const struct fog_sample *samples, size_t count,
                                     struct fog_error *error)
{
    enum fog_status status = check_usable(stream, error);
    if (status == FOG_OK && (kind == REPORT_SAMPLE || kind == REPORT_TELEPORT)) {
        scene = scene == NULL ? "" : scene;
        status = find_scene(stream, scene) ? FOG_OK : add_scene(stream, scene, error);
    }
    if (status == FOG_OK) {
        status = make_room(stream, count, error);
    }
    const struct report_head head = {kind, (uint16_t)stream->latest_scene, instance};
    return status != FOG_OK ? status : append(stream, head, samples, count, error);
}

/* Fills in the columns that tell thinning how far a command reaches. */
static struct fog_sample note_reach(struct client_stream *stream, const Fog__Command *command,
                                    struct report_head *head)
{
    const char *scene = NULL;
    uint64_t instance = 0;
    const enum parcel_reach reach = parcels_reach(command, &scene, &instance);
    /* No queued sample is of a scene whose name is unknown. */
    if (reach == REACH_INSTANCE && !find_scene(stream, scene)) {
        return (struct fog_sample){.flags = REACH_NOBODY};
    }
    head->scene = (uint16_t)stream->latest_scene;
    return (struct fog_sample){.time_ms = (int64_t)instance, .flags = reach};
}

enum fog_status client_stream_command(struct client_stream *stream, const Fog__Command *command,
                                      int64_t character, struct fog_error *error)
{
    struct report_head head = {.kind = REPORT_PARCEL};
    enum fog_status status = check_usable(stream, error);
    if (status == FOG_OK) {
        status = make_room(stream, 1, error);
    }
    if (status == FOG_OK) {
        status = parcels_add(&stream->parcels, command, stream->info->reported + 1, &head.instance,
                             error);
    }
    struct fog_sample columns = note_reach(stream, command, &head);
    columns.character = character;
    return status != FOG_OK ? status : append(stream, head, &columns, 1, error);
}

/* There is only ever one, so it may pass the limit. */
enum fog_status client_stream_close(struct client_stream *stream, struct fog_error *error)
{
    enum fog_status status = check_usable(stream, error);
    if (status == FOG_OK) {
        status = append(stream, (struct report_head){.kind = REPORT_CLOSE}, &(struct fog_sample){0},
                        1, error);
        stream->is_closing = status == FOG_OK;
    }
    return status;
}
