/* Well-formed maps from the real writers, of the scene "inn" in world/. */
#ifndef FOG_FUZZ_SAMPLES_H
#define FOG_FUZZ_SAMPLES_H

#include "fuzz/target.h"
#include "wire/snapshot.h"

/* The same one every time. */
struct signing_key sample_key(void);

/* Each appends a file. A tape, unless it is NULL, chooses the snapshot's version and cells. */
void sample_write_fow(struct buffer *out);
void sample_sign_snapshot(struct bytes *tape, const struct signing_key *key, struct buffer *out);

/* A grid with fog, partly explored ground and wholly explored ground. It borrows the geometry. */
struct grid *sample_grid(const struct geometry *geometry);

/* In cells of 1 m. */
struct geometry sample_geometry(float width, float depth);

#endif
