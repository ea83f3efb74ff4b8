/* The island's explorers, as traces. The first few keep together. */
#ifndef FOG_DEMO_TOURS_H
#define FOG_DEMO_TOURS_H

#include "demo/ways.h"

/* Writes their first minutes to one file, and what they do from there to another. */
void tours_write(const struct ways *ways, uint32_t seed, const char *past_name,
                 const char *future_name);

#endif
