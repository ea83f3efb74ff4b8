#include "fogload/walk.h"

#include <math.h>
#include <stdlib.h>

#include "fogload/ground.h"
#include "fogload/roam.h"

/* In doubles, since short steps far from the origin would vanish in floats. */
struct walker {
    double x;
    double z;
    double step_x;
    double step_z;
    uint64_t steps_left;
    struct random random;
};

/* What a walker among walls also keeps. */
struct explorer {
    struct cell goal;
    struct roam roam;
};

struct walk {
    struct walk_options options;
    struct explorer *explorers; /* NULL if there are no walls. */
    struct walker walkers[];
};

/* The margin keeps rounding from putting a walker just off the grid. */
static double somewhere(struct random *random, float least, float length)
{
    return least + (double)length * random_between(random, 0.001F, 0.999F);
}

static void start_exploring(struct walk *walk, size_t index)
{
    const struct ground *ground = walk->options.ground;
    const struct point start =
        ground_centre(ground, ground_pick(ground, &walk->walkers[index].random));
    walk_place(walk, index, (struct walk_position){start.x, start.z});
}

struct walk *walk_create(const struct walk_options *options)
{
    struct walk *walk = calloc(1, sizeof *walk + options->walkers * sizeof *walk->walkers);
    if (walk == NULL) {
        return NULL;
    }
    walk->options = *options;
    if (options->ground != NULL &&
        (walk->explorers = calloc(options->walkers, sizeof *walk->explorers)) == NULL) {
        free(walk);
        return NULL;
    }
    struct random seeds = {options->seed};
    for (size_t i = 0; i < options->walkers; i++) {
        struct walker *walker = &walk->walkers[i];
        walker->random.state = random_next(&seeds);
        walker->x = somewhere(&walker->random, options->min_x, options->width);
        walker->z = somewhere(&walker->random, options->min_z, options->depth);
        if (walk->explorers != NULL) {
            start_exploring(walk, i);
        }
    }
    return walk;
}

void walk_destroy(struct walk *walk)
{
    if (walk != NULL) {
        free(walk->explorers);
        free(walk);
    }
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

static void explore(struct walker *walker, struct explorer *explorer, const struct ground *ground,
                    double metres)
{
    for (;;) {
        const struct point goal = ground_centre(ground, explorer->goal);
        const double dx = goal.x - walker->x;
        const double dz = goal.z - walker->z;
        const double distance = sqrt(dx * dx + dz * dz);
        if (distance > metres) {
            walker->x += dx * metres / distance;
            walker->z += dz * metres / distance;
            return;
        }
        walker->x = goal.x;
        walker->z = goal.z;
        metres -= distance;
        explorer->goal =
            roam_choose(&explorer->roam, ground->walls, explorer->goal, &walker->random);
        const struct point next = ground_centre(ground, explorer->goal);
        if (next.x == goal.x && next.z == goal.z) {
            return;
        }
    }
}

struct walk_position walk_step(struct walk *walk, size_t walker)
{
    struct walker *moving = &walk->walkers[walker];
    if (walk->explorers != NULL) {
        explore(moving, &walk->explorers[walker], walk->options.ground,
                WALK_METRES_PER_SECOND / walk->options.rate_hz);
        return (struct walk_position){(float)moving->x, (float)moving->z};
    }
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
    const struct ground *ground = walk->options.ground;
    if (ground != NULL) {
        walk->explorers[walker].goal =
            way_find_cell(&ground->geometry, ground->walls, (struct point){position.x, position.z});
    }
}
