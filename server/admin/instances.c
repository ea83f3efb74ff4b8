/* The call that lists a scene's open instances: those that are tracked, and those with maps. */
#include <stdlib.h>

#include "admin/handlers.h"
#include "engine/runs.h"
#include "live/instance.h"

enum {
    PAGE_ROWS = 4096
};

/* The lowest of the numbers that it is offered, in any order and perhaps twice. */
struct lowest {
    uint64_t least;
    uint64_t most; /* Falls as better ones are found. */
    size_t limit;
    size_t count;
    uint64_t numbers[2 * PAGE_ROWS];
};

static int compare_numbers(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void settle(struct lowest *lowest)
{
    qsort(lowest->numbers, lowest->count, sizeof *lowest->numbers, compare_numbers);
    size_t kept = 0;
    for (size_t i = 0; i < lowest->count && kept < lowest->limit; i++) {
        if (kept == 0 || lowest->numbers[i] != lowest->numbers[kept - 1]) {
            lowest->numbers[kept++] = lowest->numbers[i];
        }
    }
    lowest->count = kept;
    if (kept == lowest->limit) {
        lowest->most = lowest->numbers[kept - 1];
    }
}

static void offer(struct lowest *lowest, uint64_t number)
{
    if (number >= lowest->least && number <= lowest->most) {
        lowest->numbers[lowest->count++] = number;
    }
    if (lowest->count == COUNT_OF(lowest->numbers)) {
        settle(lowest);
    }
}

static void find_open(const struct engine *engine, const struct scene *scene, struct lowest *lowest)
{
    const struct tracked_scene *tracked = live_find_scene(&engine->live, scene->id);
    if (tracked != NULL && tracked->main != NULL) {
        offer(lowest, 0);
    }
    for (size_t i = 0; tracked != NULL && i < tracked->others.capacity; i++) {
        if (tracked->others.slots[i].key != 0) {
            offer(lowest, tracked->others.slots[i].key);
        }
    }
    const struct run_summary *run;
    for (size_t slot = 0;
         scene->plan.rules.has_instance_maps && (run = runs_next(engine, &slot));) {
        if (run->scene == scene->id) {
            offer(lowest, run->instance);
        }
    }
    settle(lowest);
}

static json_t *describe_instance(const struct engine *engine, const struct scene *scene,
                                 uint64_t number)
{
    const struct instance *instance = instance_find(&engine->live, scene, number);
    const uint64_t run = runs_find(engine, scene, number);
    return json_pack("{s:s, s:o, s:o, s:I, s:I, s:b}", "scene", scene->plan.name, "instance",
                     json_id(number), "characters",
                     live_find_scene(&engine->live, scene->id)
                         ? json_integer((json_int_t)(instance ? instance->character_count : 0))
                         : json_null(),
                     "fixtures", (json_int_t)(instance ? instance->fixtures.count : 0), "watches",
                     (json_int_t)(instance ? instance->onlooker_count : 0), "has_maps",
                     run != 0 && run != RUN_NONE);
}

static enum fog_status list_instances(struct request *request)
{
    const struct engine *engine = request->admin->engine;
    const struct scene *scene = NULL;
    uint64_t after = 0;
    int64_t limit = PAGE_ROWS;
    struct lowest *lowest = request_allocate(request, sizeof *lowest);
    if (lowest == NULL || request_scene(request, REQUIRED, &scene) != FOG_OK ||
        request_instance(request, "after", &after) != FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, PAGE_ROWS, &limit) != FOG_OK) {
        return request->error.status;
    }
    lowest->least = after + request_has(request, "after");
    lowest->most = UINT64_MAX;
    lowest->limit = (size_t)limit;
    if (after < UINT64_MAX) {
        find_open(engine, scene, lowest);
    }
    json_t *list = json_array();
    for (size_t i = 0; i < lowest->count; i++) {
        list = json_append(list, describe_instance(engine, scene, lowest->numbers[i]));
    }
    return request_answer(request, list);
}

const struct call_handler instances_call = {"instances", ROLES_READERS, " scene after limit ",
                                            .prepare = list_instances};
