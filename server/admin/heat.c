/* The calls that count how many characters have explored each cell, and read the count. */
#include <endian.h>
#include <math.h>

#include "admin/handlers.h"
#include "admin/site.h"
#include "admin/window.h"

enum {
    USUAL_MAX_AGE_MS = 60 * 1000,
    /* How long a count waits for whoever is polling, however small an age they ask for. */
    COLLECTION_MS = 5000,
};

static json_t *describe(const struct heatmap *heatmap, const struct scene *scene, bool is_ready,
                        double progress)
{
    const struct census *census = heatmap ? &heatmap->census : &(struct census){0};
    return json_pack("{s:b, s:f, s:I, s:I, s:i, s:I, s:o}", "ready", is_ready, "progress",
                     is_ready ? 1 : floor(fmin(fmax(progress, 0), 0.999) * 1000) / 1000,
                     "characters", (json_int_t)census->characters, "most",
                     (json_int_t)(heatmap ? heat_most(census->heat) : 0), "step",
                     (int)heat_step_for(&scene->plan.geometry), "damaged_blocks",
                     (json_int_t)census->damaged_blocks, "time_ms",
                     heatmap ? json_integer(heatmap->time_ms) : json_null());
}

static bool is_fresh(const struct heatmap *heatmap, int64_t max_age_ms)
{
    const int64_t age_ms = heatmap->used_ms - heatmap->ended_ms;
    return age_ms < max_age_ms || (!heatmap->is_announced && age_ms < COLLECTION_MS);
}

static enum fog_status ask_for_count(struct request *request)
{
    struct admin *admin = request->admin;
    struct site site;
    int64_t max_age_ms = USUAL_MAX_AGE_MS;
    if (site_read(request, &site) != FOG_OK ||
        request_integer(request, "max_age_ms", OPTIONAL, 0, INT64_MAX, &max_age_ms) != FOG_OK) {
        return request->error.status;
    }
    struct heatmap *kept = heatmaps_find(admin, site.scene, site.floor);
    if (kept != NULL && kept->error.status != FOG_OK) {
        request->error = kept->error;
        error_prefix(&request->error, "the maps could not be counted: ");
        heatmaps_forget(&admin->heatmaps, kept);
        return request->error.status;
    }
    const double progress = heatmaps_progress(&admin->heatmaps, site.scene, site.floor);
    /* Whoever names no age may be polling for the count that it has just started with one. */
    const bool is_ready = kept != NULL && is_fresh(kept, max_age_ms) &&
                          (progress < 0 || request_has(request, "max_age_ms"));
    if (is_ready) {
        kept->is_announced = true;
    } else if (heatmaps_start(admin, site.scene, site.floor, &request->error) != FOG_OK) {
        return request->error.status;
    }
    return request_answer(request, describe(kept, site.scene, is_ready, progress));
}

const struct call_handler heatmap_call = {"heatmap", ROLES_READERS, " scene floor max_age_ms ",
                                          .prepare = ask_for_count};

struct reading {
    struct heatmap *heatmap;
    struct lattice lattice;
    uint32_t counts[];
};

static enum fog_status hold_count(struct request *request)
{
    struct site site;
    struct lattice lattice;
    if (site_read(request, &site) != FOG_OK ||
        window_read(request, &site.scene->plan.geometry, &lattice) != FOG_OK) {
        return request->error.status;
    }
    struct heatmap *kept = heatmaps_find(request->admin, site.scene, site.floor);
    if (kept == NULL || kept->error.status != FOG_OK) {
        return error_fail(&request->error, FOG_NOT_FOUND,
                          "no count of floor %u of \"%s\" is kept; call heatmap until it is ready",
                          site.floor, site.scene->plan.name);
    }
    struct reading *reading =
        request_allocate(request, sizeof *reading + lattice_count(&lattice) * sizeof(uint32_t));
    if (reading != NULL) {
        reading->heatmap = kept;
        reading->lattice = lattice;
        kept->holders++;
    }
    return request->error.status;
}

static enum fog_status write_counts(struct request *request, struct database *unused)
{
    (void)unused;
    struct reading *reading = request->state;
    const struct heat *heat = reading->heatmap->census.heat;
    const size_t samples = lattice_count(&reading->lattice);
    heat_sample(heat, &reading->lattice, reading->counts);
    for (size_t i = 0; i < samples; i++) {
        reading->counts[i] = htole32(reading->counts[i]);
    }
    json_t *counts = json_base64((const uint8_t *)reading->counts, samples * sizeof(uint32_t));
    return request_print(
        request,
        json_merge(json_window(&reading->lattice),
                   json_pack("{s:I, s:I, s:o}", "most", (json_int_t)heat_most(heat), "time_ms",
                             (json_int_t)reading->heatmap->time_ms, "counts", counts)));
}

static void release_count(struct request *request)
{
    heatmap_release(((struct reading *)request->state)->heatmap);
}

const struct call_handler heat_call = {
    "heat",
    ROLES_READERS,
    " scene floor x z width depth step ",
    .prepare = hold_count,
    .query = write_counts,
    .clean_up = release_count,
};
