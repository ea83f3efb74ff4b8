/*
 * A source made of fogload's parts. Its crowd keeps walking from one call to the next, and across
 * restarts of the daemon, so that several measures share one warm-up. Any error ends the program.
 */
#ifndef FOG_BENCH_DRIVER_H
#define FOG_BENCH_DRIVER_H

#include "bench/fogd.h"

struct driver;

/* Connected. A step moves each character once, by 1 / `walk_hz` simulated seconds. */
struct driver *driver_create(const struct fogd *fogd, size_t characters, double walk_hz);
void driver_destroy(struct driver *driver);

/* For a daemon that is restarted. What was in flight is forgotten. */
void driver_disconnect(struct driver *driver);
void driver_connect(struct driver *driver, const struct fogd *fogd);

/* Puts the crowd on new paths. */
void driver_set_walk(struct driver *driver, double walk_hz, int64_t seed);

/* Sends as fast as the daemon acknowledges, and returns with the last samples still in flight. */
void driver_send(struct driver *driver, size_t steps);

/* The same, but returns the seconds until all were acknowledged. */
double driver_run(struct driver *driver, size_t steps);

/* Samples fall due evenly. Returns the p99 from when one was due to its ack, in milliseconds. */
double driver_pace(struct driver *driver, double samples_per_second, double seconds);

/* Stays connected, and reports nothing. */
void driver_rest(struct driver *driver, double seconds);

#endif
