#include "admin/heatmaps.h"

#include <stdlib.h>

#include "admin/admin.h"
#include "engine/checkpoint.h"
#include "engine/wipes.h"

enum {
    /*
     * SQLite can only start its WAL afresh after a commit that ends with no older reader, however
     * brief each is. So a count sits out one commit in this many.
     */
    COMMITS_A_REST = 4,
};

static const double saving_share = 0.2; /* Of the progress. */

struct heat_count {
    struct admin *admin;
    struct heatmap *heatmap; /* The reader's, while a slice is out. */
    uint32_t scene;
    uint32_t floor;
    double progress;
    bool is_cancelled;

    uint64_t record; /* Everyone is to be saved through this. */
    uint64_t checkpoints_before;
    size_t unsaved_before;

    struct waiter waiter;
    struct job job;
};

void heatmap_release(struct heatmap *heatmap)
{
    if (heatmap != NULL && --heatmap->holders == 0) {
        heat_destroy(heatmap->census.heat);
        free(heatmap);
    }
}

static struct heatmap **find_place(struct heatmaps *heatmaps, uint32_t scene, uint32_t floor)
{
    for (size_t i = 0; i < LIMIT_HEATMAPS; i++) {
        const struct heatmap *kept = heatmaps->kept[i];
        if (kept != NULL && kept->census.scene == scene && kept->census.floor == floor) {
            return &heatmaps->kept[i];
        }
    }
    return NULL;
}

struct heatmap *heatmaps_find(struct admin *admin, const struct scene *scene, uint32_t floor)
{
    struct heatmap **place = find_place(&admin->heatmaps, scene->id, floor);
    /* A reload may reshape a scene that nobody has walked in. */
    if (place == NULL || !geometry_equal(&(*place)->census.geometry, &scene->plan.geometry)) {
        return NULL;
    }
    (*place)->used_ms = engine_steady_ms(admin->engine);
    return *place;
}

void heatmaps_forget(struct heatmaps *heatmaps, struct heatmap *heatmap)
{
    *find_place(heatmaps, heatmap->census.scene, heatmap->census.floor) = NULL;
    heatmap_release(heatmap);
}

void heatmaps_expire(struct heatmaps *heatmaps, int64_t before_ms)
{
    for (size_t i = 0; i < LIMIT_HEATMAPS; i++) {
        if (heatmaps->kept[i] != NULL && heatmaps->kept[i]->used_ms < before_ms) {
            heatmaps_forget(heatmaps, heatmaps->kept[i]);
        }
    }
}

static struct heatmap **least_used_place(struct heatmaps *heatmaps)
{
    struct heatmap **place = &heatmaps->kept[0];
    for (size_t i = 1; i < LIMIT_HEATMAPS && *place != NULL; i++) {
        if (heatmaps->kept[i] == NULL || heatmaps->kept[i]->used_ms < (*place)->used_ms) {
            place = &heatmaps->kept[i];
        }
    }
    return place;
}

static void end_count(struct heat_count *count)
{
    count->admin->heatmaps.count = NULL;
    link_remove(&count->waiter.link);
    heatmap_release(count->heatmap);
    free(count);
}

static void keep_result(struct heat_count *count)
{
    struct heatmaps *heatmaps = &count->admin->heatmaps;
    struct heatmap **place = find_place(heatmaps, count->scene, count->floor);
    place = place ? place : least_used_place(heatmaps);
    heatmap_release(*place);
    *place = count->heatmap;
    (*place)->holders++;
    (*place)->ended_ms = (*place)->used_ms = engine_steady_ms(count->admin->engine);
}

static void run_slice(struct job *job, void *database)
{
    struct heatmap *heatmap = CONTAINER_OF(job, struct heat_count, job)->heatmap;
    heatmap->error.status = census_advance(&heatmap->census, database, &heatmap->error);
}

static void start_slice(struct waiter *waiter)
{
    struct heat_count *count = CONTAINER_OF(waiter, struct heat_count, waiter);
    worker_submit(count->admin->reader, &count->job, run_slice);
}

static void finish_slice(struct job *job)
{
    struct heat_count *count = CONTAINER_OF(job, struct heat_count, job);
    struct engine *engine = count->admin->engine;
    const struct heatmap *heatmap = count->heatmap;
    /* After a reset, what has been read is of another world. The next call starts again. */
    if (count->is_cancelled || engine->is_stopping || wipes_concern(engine, count->scene)) {
        end_count(count);
    } else if (heatmap->census.is_done || heatmap->error.status != FOG_OK) {
        keep_result(count);
        end_count(count);
    } else {
        count->progress = saving_share + (1 - saving_share) * census_progress(&heatmap->census);
        const struct commit *writing = engine->writing;
        if (writing == NULL || writing->number % COMMITS_A_REST != 0 ||
            engine_is_durable(engine, writing->number, &count->waiter)) {
            start_slice(&count->waiter);
        }
    }
}

/* Both a checkpoint that is due and the end of a reset bring on a commit. */
static void await_checkpoints(struct waiter *waiter)
{
    struct heat_count *count = CONTAINER_OF(waiter, struct heat_count, waiter);
    struct engine *engine = count->admin->engine;
    const double saved = (double)(engine->counts->checkpoints - count->checkpoints_before);
    count->progress = saving_share * MIN_OF(saved / (double)(count->unsaved_before + 1), 1);
    uint64_t commit = engine->open->number;
    if (checkpoint_has_reached(engine, count->record) && !wipes_concern(engine, count->scene)) {
        waiter->wake = start_slice;
        commit = engine_latest_commit(engine);
    }
    if (engine_is_durable(engine, commit, waiter)) {
        start_slice(waiter);
    }
}

enum fog_status heatmaps_start(struct admin *admin, const struct scene *scene, uint32_t floor,
                               struct fog_error *error)
{
    if (admin->heatmaps.count != NULL) {
        return FOG_OK;
    }
    struct engine *engine = admin->engine;
    struct heat_count *count = malloc(sizeof *count);
    struct heatmap *heatmap = malloc(sizeof *heatmap);
    if (count == NULL || heatmap == NULL) {
        free(count);
        free(heatmap);
        return error_no_memory(error);
    }
    *heatmap = (struct heatmap){
        .census = {scene->id, floor, scene->plan.geometry, scene->plan.rules.has_instance_maps},
        .time_ms = engine->now.wall_ms,
        .holders = 1,
    };
    *count = (struct heat_count){
        .admin = admin,
        .heatmap = heatmap,
        .scene = scene->id,
        .floor = floor,
        .record = engine->counters.record,
        .checkpoints_before = engine->counts->checkpoints,
        .unsaved_before = engine->unsaved_count,
        .waiter.wake = await_checkpoints,
        .job.finish = finish_slice,
    };
    admin->heatmaps.count = count;
    engine->save_through_record = count->record;
    await_checkpoints(&count->waiter);
    return FOG_OK;
}

double heatmaps_progress(const struct heatmaps *heatmaps, const struct scene *scene, uint32_t floor)
{
    const struct heat_count *count = heatmaps->count;
    return count != NULL && count->scene == scene->id && count->floor == floor ? count->progress
                                                                               : -1;
}

void heatmaps_cancel(struct heatmaps *heatmaps)
{
    struct heat_count *count = heatmaps->count;
    if (count != NULL && link_is_listed(&count->waiter.link)) {
        end_count(count);
    } else if (count != NULL) {
        count->is_cancelled = true;
    }
}
