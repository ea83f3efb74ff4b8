/* [emitter ID] and [trigger ID]: what feeds the layers, and what answers to them. */
#include <stdio.h>
#include <string.h>

#include "formats/config_fixture.h"
#include "formats/weather_text.h"

/* clang-format off */
#define RADIUS {MEASURE_METRES, "0", "1e9"}
#define FUEL   {MEASURE_MILLISECONDS, "1 ms", "49 d"}
/* clang-format on */

struct emitter_draft {
    struct placing placing;
    struct typed_outputs outputs;
    struct typed_condition starts_when;
    struct typed_condition stops_when;
    int64_t run_ms;
};

struct trigger_draft {
    struct placing placing;
    struct typed_condition when;
    char starts[NAME_SIZE];
    char stops[NAME_SIZE];
};

static enum fog_status read_outputs(const struct setting *setting, struct fog_error *error)
{
    return weather_parse_outputs(setting->text, setting->field, error);
}

static enum fog_status read_condition(const struct setting *setting, struct fog_error *error)
{
    return weather_parse_condition(setting->text, setting->field, error);
}

#define FIELD(member) offsetof(struct emitter_draft, member)
static const struct config_key emitter_keys[] = {
    PLACING_KEYS,
    {"radius", setting_read_float, FIELD(placing.fixture.terms.emitter.radius), NULL, RADIUS},
    {"gives", read_outputs, FIELD(outputs), NULL, {0}},
    {"waits", setting_read_flag, FIELD(placing.fixture.terms.emitter.waits), NULL, {0}},
    {"runs_for", setting_read_int64, FIELD(run_ms), NULL, FUEL},
    {"starts_when", read_condition, FIELD(starts_when), NULL, {0}},
    {"stops_when", read_condition, FIELD(stops_when), NULL, {0}},
    {0},
};
#undef FIELD

#define FIELD(member) offsetof(struct trigger_draft, member)
static const struct config_key trigger_keys[] = {
    PLACING_KEYS,
    {"when", read_condition, FIELD(when), NULL, {0}},
    {"once", setting_read_flag, FIELD(placing.fixture.terms.trigger.is_once), NULL, {0}},
    {"starts", setting_read_name, FIELD(starts), NULL, {0}},
    {"stops", setting_read_name, FIELD(stops), NULL, {0}},
    {0},
};
#undef FIELD

static enum fog_status find_layer(const struct placing *placing, const char *key, const char *name,
                                  uint32_t *found, struct fog_error *error)
{
    const int index = layer_names_find(&placing->plan->rules.climate->layers, name, error);
    *found = layer_key(name);
    return placing_blame(placing, key, index < 0 ? FOG_NOT_FOUND : FOG_OK, error);
}

static enum fog_status set_condition(const struct placing *placing, const char *key,
                                     const struct typed_condition *condition,
                                     struct trigger *trigger, struct fog_error *error)
{
    trigger->threshold = condition->threshold;
    trigger->is_below = condition->is_below;
    return find_layer(placing, key, condition->layer, &trigger->layer_key, error);
}

/* Gives each emitter that the section has just added a trigger of its own, where it stands. */
static enum fog_status add_triggers(const struct emitter_draft *draft, size_t first, bool starts,
                                    struct fog_error *error)
{
    const struct placing *placing = &draft->placing;
    const char *key = starts ? "starts_when" : "stops_when";
    if (!placing_has(placing, key)) {
        return FOG_OK;
    }
    union fixture_terms terms = {0};
    enum fog_status status = set_condition(
        placing, key, starts ? &draft->starts_when : &draft->stops_when, &terms.trigger, error);
    for (size_t i = 0; i < placing->places.count && status == FOG_OK; i++) {
        struct fixture fixture = placing->plan->rules.climate->fixtures.items[first + i];
        fixture.kind = FIXTURE_TRIGGER;
        fixture.terms = terms;
        text_copy(starts ? fixture.terms.trigger.starts : fixture.terms.trigger.stops,
                  FIXTURE_ID_SIZE, fixture.id);
        status = placing_add(placing, fixture, starts ? ".starts" : ".stops", error);
    }
    return status;
}

static enum fog_status complete_emitter(struct emitter_draft *draft, struct fog_error *error)
{
    struct placing *placing = &draft->placing;
    struct emitter *emitter = &placing->fixture.terms.emitter;
    emitter->run_ms = (uint32_t)draft->run_ms;
    if (!placing_has(placing, "waits")) {
        emitter->waits = placing_has(placing, "starts_when");
    }
    enum fog_status status = placing_require(placing, "at", "12 8", error);
    if (status == FOG_OK) {
        status = placing_require(placing, "gives", "heat 0.8, smoke 0.5", error);
    }
    for (size_t i = 0; i < draft->outputs.count && status == FOG_OK; i++) {
        emitter->outputs[i].rate = draft->outputs.items[i].rate;
        status = find_layer(placing, "gives", draft->outputs.items[i].layer,
                            &emitter->outputs[i].layer_key, error);
    }
    return status;
}

enum fog_status config_read_emitter(struct config_draft *draft, const struct ini_section *section,
                                    struct fog_error *error)
{
    struct emitter_draft emitter = {.placing = {.draft = draft, .section = section}};
    enum fog_status status = placing_read(&emitter.placing, FIXTURE_EMITTER, emitter_keys, error);
    if (status != FOG_OK) {
        return status;
    }
    const size_t first = emitter.placing.plan->rules.climate->fixtures.count;
    status = complete_emitter(&emitter, error);
    if (status == FOG_OK) {
        status = placing_add_all(&emitter.placing, error);
    }
    if (status == FOG_OK) {
        status = add_triggers(&emitter, first, true, error);
    }
    return status == FOG_OK ? add_triggers(&emitter, first, false, error) : status;
}

/* Finds the shortest part of an id, up to a slash, that the name could be a slip for. */
static bool guess_emitter(const char *name, const char *id, char guess[FIXTURE_ID_SIZE])
{
    for (size_t size = 1; id[size - 1] != '\0'; size++) {
        if (id[size] == '/' || id[size] == '\0') {
            text_copy(guess, size + 1, id);
            if (text_resembles(name, guess)) {
                return true;
            }
        }
    }
    return false;
}

static enum fog_status check_emitter_name(const struct climate *climate, const char *name,
                                          struct fog_error *error)
{
    const size_t size = strlen(name);
    if (size == 0 || climate_find(climate, FIXTURE_EMITTER, name) != NULL) {
        return FOG_OK;
    }
    for (size_t i = 0; i < climate->fixtures.count; i++) {
        const struct fixture *at = &climate->fixtures.items[i];
        if (at->kind == FIXTURE_EMITTER && strncmp(at->id, name, size) == 0 &&
            at->id[size] == '/') {
            return FOG_OK;
        }
    }
    for (size_t i = 0; i < climate->fixtures.count; i++) {
        const struct fixture *at = &climate->fixtures.items[i];
        char guess[FIXTURE_ID_SIZE];
        if (at->kind == FIXTURE_EMITTER && guess_emitter(name, at->id, guess)) {
            return error_fail(error, FOG_NOT_FOUND, "there is no emitter \"%s\"; did you mean %s?",
                              name, guess);
        }
    }
    return error_fail(error, FOG_NOT_FOUND, "the scene has no emitter \"%s\"; %s", name,
                      strchr(name, ',') != NULL
                          ? "it takes one name, so call them fire/stove and fire/rug, say, and "
                            "name fire"
                          : "add an [emitter] section of that name");
}

static enum fog_status name_emitters(const struct placing *placing, const char *key,
                                     const char *name, char field[FIXTURE_ID_SIZE],
                                     struct fog_error *error)
{
    text_copy(field, FIXTURE_ID_SIZE, name);
    return placing_blame(placing, key,
                         check_emitter_name(placing->plan->rules.climate, name, error), error);
}

enum fog_status config_read_trigger(struct config_draft *draft, const struct ini_section *section,
                                    struct fog_error *error)
{
    struct trigger_draft typed = {.placing = {.draft = draft, .section = section}};
    struct placing *placing = &typed.placing;
    struct trigger *trigger = &placing->fixture.terms.trigger;
    enum fog_status status = placing_read(placing, FIXTURE_TRIGGER, trigger_keys, error);
    if (status == FOG_OK) {
        status = placing_require(placing, "at", "12 8", error);
    }
    if (status == FOG_OK) {
        status = placing_require(placing, "when", "smoke above 0.2", error);
    }
    if (status == FOG_OK) {
        status = set_condition(placing, "when", &typed.when, trigger, error);
    }
    if (status == FOG_OK) {
        status = name_emitters(placing, "starts", typed.starts, trigger->starts, error);
    }
    if (status == FOG_OK) {
        status = name_emitters(placing, "stops", typed.stops, trigger->stops, error);
    }
    return status == FOG_OK ? placing_add_all(placing, error) : status;
}
