/* What fixtures and the weather's settings are like, as calls give it. */
#ifndef FOG_ADMIN_TERMS_H
#define FOG_ADMIN_TERMS_H

#include "admin/request.h"
#include "rules/fixture.h"

/* The members that are its kind's own. Those of the weather have the config's names. */
json_t *terms_describe(const struct fixture *fixture, const struct layer_names *layers);

/* A colour is "#rrggbb", a switch a boolean, and the rest are numbers. */
json_t *terms_describe_value(enum air_unit unit, float value);

#endif
