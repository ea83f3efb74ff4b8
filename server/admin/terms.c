#include "admin/terms.h"

json_t *terms_describe_value(enum air_unit unit, float value)
{
    return unit == AIR_COLOUR   ? json_sprintf("#%06x", (unsigned)value)
           : unit == AIR_SWITCH ? json_boolean(value != 0)
                                : json_float(value);
}

static json_t *describe_place(const struct fixture *fixture)
{
    return json_pack("{s:o, s:o, s:o}", "x", json_float(fixture->x), "y", json_float(fixture->y),
                     "z", json_float(fixture->z));
}

static json_t *describe_swing(const struct fixture *door)
{
    return json_pack("{s:b}", "open", door->terms.door.is_open);
}

static json_t *describe_wall(const struct fixture *wall)
{
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:b}", "x", json_float(wall->x), "z",
                     json_float(wall->z), "shape",
                     wall->terms.wall.barrier_kind == BARRIER_LINE ? "line" : "rect", "to_x",
                     json_float(wall->to_x), "to_z", json_float(wall->to_z), "breach",
                     wall->terms.wall.is_breach);
}

static json_t *describe_ward(const struct fixture *ward)
{
    return json_pack("{s:o, s:o}", "group", json_id((uint64_t)ward->terms.ward.group), "radius",
                     json_float(ward->terms.ward.radius));
}

static json_t *describe_light(const struct fixture *fixture)
{
    const struct light *light = &fixture->terms.light;
    const struct shine *shine = &light->shine;
    json_t *terms = light->carrier == 0
                        ? describe_place(fixture)
                        : json_pack("{s:n, s:o, s:b}", "floor", "carrier",
                                    json_id((uint64_t)light->carrier), "turns", light->turns);
    terms = json_merge(terms, json_pack("{s:o, s:o, s:o, s:b, s:b, s:o}", "range",
                                        json_float(light->range), "intensity",
                                        json_float(shine->intensity), "colour",
                                        terms_describe_value(AIR_COLOUR, shine->colour),
                                        "ignores_walls", light->ignores_walls, "lights_fog",
                                        shine->lights_fog != 0, "glow", json_float(shine->glow)));
    return light->outer_angle == 0
               ? terms
               : json_merge(terms,
                            json_pack("{s:o, s:o, s:o}", "direction", json_float(light->direction),
                                      "inner_angle", json_float(light->inner_angle), "outer_angle",
                                      json_float(light->outer_angle)));
}

static json_t *describe_volume(const struct fixture *fixture)
{
    const struct fog_volume *volume = &fixture->terms.fog_volume;
    json_t *shape = volume->radius > 0 ? json_pack("{s:o}", "radius", json_float(volume->radius))
                                       : json_pack("{s:o, s:o}", "width", json_float(volume->width),
                                                   "depth", json_float(volume->depth));
    json_t *terms =
        json_merge(shape, json_pack("{s:o, s:o, s:o, s:o}", "x", json_float(fixture->x), "z",
                                    json_float(fixture->z), "density", json_float(volume->density),
                                    "colour", terms_describe_value(AIR_COLOUR, volume->colour)));
    return volume->bottom == 0 && volume->top == 0
               ? terms
               : json_merge(terms, json_pack("{s:o, s:o}", "bottom", json_float(volume->bottom),
                                             "top", json_float(volume->top)));
}

/* NULL if a reload has taken the layer away. */
static const char *name_of(const struct layer_names *layers, uint32_t key)
{
    const int index = layer_names_find_key(layers, key);
    return index < 0 ? NULL : layers->names[index];
}

static json_t *describe_emitter(const struct emitter *emitter, const struct layer_names *layers)
{
    json_t *gives = json_array();
    for (size_t i = 0; i < LIMIT_EMITTER_OUTPUTS && emitter->outputs[i].layer_key != 0; i++) {
        gives = json_append(gives, json_pack("{s:s?, s:o}", "layer",
                                             name_of(layers, emitter->outputs[i].layer_key), "rate",
                                             json_float(emitter->outputs[i].rate)));
    }
    return json_pack("{s:o, s:o, s:b, s:o}", "gives", gives, "radius", json_float(emitter->radius),
                     "waits", emitter->waits, "run_ms",
                     emitter->run_ms ? json_integer(emitter->run_ms) : json_null());
}

static json_t *describe_trigger(const struct trigger *trigger, const struct layer_names *layers)
{
    return json_pack("{s:s?, s:b, s:o, s:b, s:s?, s:s?}", "layer",
                     name_of(layers, trigger->layer_key), "below", trigger->is_below, "threshold",
                     json_float(trigger->threshold), "once", trigger->is_once, "starts",
                     trigger->starts[0] ? trigger->starts : NULL, "stops",
                     trigger->stops[0] ? trigger->stops : NULL);
}

static json_t *describe_setting(const struct fixture *fixture, const struct layer_names *layers)
{
    struct air_setting setting;
    const bool is_known =
        air_find_setting(layers, fixture_setting_name(fixture), &setting, NULL) == FOG_OK;
    return json_pack(
        "{s:o}", "value",
        terms_describe_value(is_known ? setting.unit : AIR_NUMBER, fixture->terms.setting));
}

json_t *terms_describe(const struct fixture *fixture, const struct layer_names *layers)
{
    switch (fixture->kind) {
    case FIXTURE_DOOR:
        return describe_swing(fixture);
    case FIXTURE_WALL:
        return describe_wall(fixture);
    case FIXTURE_WARD:
        return json_merge(describe_place(fixture), describe_ward(fixture));
    case FIXTURE_LIGHT:
        return describe_light(fixture);
    case FIXTURE_FOG_VOLUME:
        return describe_volume(fixture);
    case FIXTURE_EMITTER:
        return json_merge(describe_place(fixture),
                          describe_emitter(&fixture->terms.emitter, layers));
    case FIXTURE_TRIGGER:
        return json_merge(describe_place(fixture),
                          describe_trigger(&fixture->terms.trigger, layers));
    case FIXTURE_SETTING:
        return describe_setting(fixture, layers);
    default:
        return json_object();
    }
}
