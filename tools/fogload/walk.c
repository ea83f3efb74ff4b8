#include "fogload/walk.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"

/* In doubles, since short steps far from the origin would vanish in floats. */
struct walker {
    double x;
    double z;
    double step_x;
    double step_z;
    uint64_t steps_left;
    struct random random;
};

struct walk {
    struct walk_options options;
    struct walker walkers[];
};

/* The margin keeps rounding from putting a walker just off the grid. */
static double somewhere(struct random *random, float least, float length)
{
    return least + (double)length * random_between(random, 0.001F, 0.999F);
}

struct walk *walk_create(const struct walk_options *options)
{
    struct walk *walk = calloc(1, sizeof *walk + options->walkers * sizeof *walk->walkers);
    if (walk == NULL) {
        return NULL;
    }
    walk->options = *options;
    struct random seeds = {options->seed};
    for (size_t i = 0; i < options->walkers; i++) {
        struct walker *walker = &walk->walkers[i];
        walker->random.state = random_next(&seeds);
        walker->x = somewhere(&walker->random, options->min_x, options->width);
        walker->z = somewhere(&walker->random, options->min_z, options->depth);
    }
    return walk;
}

void walk_destroy(struct walk *walk)
{
    free(walk);
}

static void set_out(struct walker *walker, const struct walk_options *options)
{
    const double dx = somewhere(&walker->random, options->min_x, options->width) - walker->x;
    const double dz = somewhere(&walker->random, options->min_z, options->depth) - walker->z;
    /* A place less than a step away is reached in one short one. */
    const double steps = fmax(1, hypot(dx, dz) * options->rate_hz / WALK_METRES_PER_SECOND);
    walker->step_x = dx / steps;
    walker->step_z = dz / steps;
    walker->steps_left = (uint64_t)steps;
}

struct walk_position walk_step(struct walk *walk, size_t walker)
{
    struct walker *moving = &walk->walkers[walker];
    if (moving->steps_left == 0) {
        set_out(moving, &walk->options);
    }
    moving->steps_left--;
    moving->x += moving->step_x;
    moving->z += moving->step_z;
    return (struct walk_position){(float)moving->x, (float)moving->z};
}

void walk_place(struct walk *walk, size_t walker, struct walk_position position)
{
    struct walker *moving = &walk->walkers[walker];
    moving->x = position.x;
    moving->z = position.z;
    moving->steps_left = 0;
}
