/* The calls that list what stands in an instance: its doors, and its fixtures. */
#include "live/fixtures.h"
#include "admin/handlers.h"
#include "admin/site.h"
#include "admin/terms.h"
#include "live/weather.h"

enum {
    PAGE_ROWS = 1000
};

static json_t *describe_door(const struct door *door, const struct instance *instance)
{
    return json_pack("{s:s, s:i, s:o, s:o, s:b, s:b}", "id", door->id, "floor", (int)door->floor,
                     "x", json_float(door->x), "z", json_float(door->z), "open",
                     fixtures_door_is_open(instance, door), "starts_open", door->starts_open);
}

static enum fog_status list_doors(struct request *request)
{
    struct site site;
    const char *after = NULL;
    int64_t limit = PAGE_ROWS;
    if (site_read(request, &site) != FOG_OK ||
        request_text(request, "after", OPTIONAL, &after) != FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, PAGE_ROWS, &limit) != FOG_OK) {
        return request->error.status;
    }
    const struct layout *layout = site.scene->plan.rules.layout;
    const struct door *last = after ? layout_find_door(layout, after, &request->error) : NULL;
    if (after != NULL && last == NULL) {
        return request->error.status;
    }
    json_t *list = json_array();
    for (size_t i = last ? (size_t)(last - layout->doors.items) + 1 : 0;
         layout != NULL && i < layout->doors.count && limit > 0; i++) {
        if (!site.names_floor || layout->doors.items[i].floor == site.floor) {
            list = json_append(list, describe_door(&layout->doors.items[i], site.instance));
            limit--;
        }
    }
    return request_answer(request, list);
}

const struct call_handler doors_call = {
    "doors", ROLES_READERS, " scene instance floor after limit ", .prepare = list_doors};

struct page {
    int64_t after;
    int64_t limit;
};

struct listing {
    const struct site *site;
    const struct effects *effects; /* May be NULL. */
    struct page page;
    json_t *rows;
    json_t *triggers; /* Those of the rows, by id. */
};

static json_t *describe_fixture(const struct listing *listing, const struct fixture *fixture,
                                int64_t sequence)
{
    const struct scene_plan *plan = &listing->site->scene->plan;
    json_t *row =
        json_pack("{s:s, s:s, s:I, s:b, s:i, s:o}", "kind", fixture_kind_name(fixture->kind), "id",
                  fixture->id, "sequence", (json_int_t)sequence, "from_config", sequence < 0,
                  "floor", (int)fixture->floor, "ends_ms",
                  fixture->ends_ms ? json_integer(fixture->ends_ms) : json_null());
    row = json_merge(row, terms_describe(fixture, climate_layers(plan->rules.climate)));
    struct fog_error flaw;
    if (fixture_is_weather(fixture->kind) && fixture_check(fixture, plan, &flaw) != FOG_OK) {
        return json_merge(row, json_pack("{s:s}", "flaw", flaw.message));
    }
    return fixture->kind != FIXTURE_EMITTER
               ? row
               : json_merge(row, json_pack("{s:b}", "on",
                                           effects_emitter_is_on(listing->effects, fixture->id)));
}

static void add_fixture(struct listing *listing, const struct fixture *fixture, int64_t sequence)
{
    const struct site *site = listing->site;
    const bool is_carried = fixture->kind == FIXTURE_LIGHT && fixture->terms.light.carrier != 0;
    if (fixture->is_blank || sequence <= listing->page.after || listing->page.limit == 0 ||
        (site->names_floor && fixture->floor != site->floor && !is_carried)) {
        return;
    }
    json_t *row = describe_fixture(listing, fixture, sequence);
    if (fixture->kind == FIXTURE_TRIGGER &&
        json_object_set(listing->triggers, fixture->id, row) != 0) {
        json_decref(row);
        row = NULL;
    }
    listing->rows = json_append(listing->rows, row);
    listing->page.limit--;
}

static void add_trigger_state(void *context, const struct trigger_state *state)
{
    struct listing *listing = context;
    json_t *row = json_object_get(listing->triggers, state->id);
    if (row != NULL &&
        json_object_update_new(row, json_pack("{s:I, s:b}", "firings", (json_int_t)state->firings,
                                              "holds", state->holds)) != 0) {
        listing->rows = json_append(listing->rows, NULL);
    }
}

/* The config's come first, with sequences that rise to -1, so that one cursor serves for both. */
static json_t *describe_fixtures(const struct site *site, const void *page)
{
    const struct instance *instance = site->instance;
    if (instance == NULL) {
        return json_array();
    }
    const struct climate *climate = site->scene->plan.rules.climate;
    struct listing listing = {site, instance->weather ? instance->weather->effects : NULL,
                              *(const struct page *)page, json_array(), json_object()};
    for (size_t i = 0; climate != NULL && i < climate->fixtures.count; i++) {
        const struct fixture *fixture = &climate->fixtures.items[i];
        if (fixtures_find(instance, fixture->kind, fixture->id) == NULL) {
            add_fixture(&listing, fixture, (int64_t)i - (int64_t)climate->fixtures.count);
        }
    }
    LIST_EACH (link, &instance->fittings) {
        const struct fixture *fixture = &CONTAINER_OF(link, struct fitting, link)->fixture;
        add_fixture(&listing, fixture, (int64_t)fixture->sequence);
    }
    if (listing.effects != NULL) {
        effects_visit_triggers(listing.effects, 0, add_trigger_state, &listing);
    }
    json_decref(listing.triggers);
    return listing.rows;
}

static enum fog_status list_fixtures(struct request *request)
{
    struct site site;
    struct page page = {INT64_MIN, PAGE_ROWS};
    if (site_read(request, &site) != FOG_OK ||
        request_integer(request, "after", OPTIONAL, -LIMIT_FIXTURES, INT64_MAX, &page.after) !=
            FOG_OK ||
        request_integer(request, "limit", OPTIONAL, 1, PAGE_ROWS, &page.limit) != FOG_OK) {
        return request->error.status;
    }
    return site_answer(request, &site, describe_fixtures, &page);
}

const struct call_handler fixtures_call = {
    "fixtures", ROLES_READERS, " scene instance floor after limit ", .prepare = list_fixtures};
