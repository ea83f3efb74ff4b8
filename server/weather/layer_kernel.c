/*
 * Written for the compiler to vectorise: every loop has a fixed length and no branch, and all of
 * the arithmetic stays in 16 bits. `make bench PARTS=layers` shows whether it still does.
 */
#include "weather/layer_kernel.h"

#include <string.h>

#include "weather/layer.h"

/* Each caller gets a copy for its own processor, and without the branches that it has decided. */
#define INLINED static inline __attribute__((always_inline))

enum {
    FIRST_CELL = PLANE_STRIDE + 1,
    /* From the first cell to the rim past the last, rounded up to whole vectors. */
    X_EDGES = PLOT_SIDE * PLANE_STRIDE,
};

/* What enters each cell by its low edges. Flows the other way wrap round, as negative numbers. */
struct flows {
    uint16_t x[X_EDGES];
    uint16_t z[PLOT_CELLS + PLOT_SIDE];
};

/* For each column, bits that are set if it is so of any cell there. */
struct marks {
    uint16_t changed[PLOT_SIDE];
    uint16_t restless[PLOT_SIDE];
    uint16_t occupied[PLOT_SIDE];
};

INLINED uint16_t least(uint16_t a, uint16_t b)
{
    return a < b ? a : b;
}

INLINED uint16_t most(uint16_t a, uint16_t b)
{
    return a > b ? a : b;
}

/* These two stop at 0 and at LAYER_FULL. */
INLINED uint16_t less(uint16_t a, uint16_t b)
{
    return (uint16_t)(most(a, b) - b);
}

INLINED uint16_t plus(uint16_t a, uint16_t b)
{
    return (uint16_t)(least(a, (uint16_t)~b) + b);
}

INLINED uint16_t share_of(uint16_t value, uint16_t share)
{
    return (uint16_t)((uint32_t)value * share >> 16);
}

INLINED uint16_t mask_if(bool is_so)
{
    return is_so ? UINT16_MAX : 0;
}

INLINED uint16_t flow_between(uint16_t from, uint16_t to, struct layer_rule rule)
{
    const uint16_t difference = (uint16_t)(most(from, to) - least(from, to));
    const uint16_t flow = most(share_of(difference, rule.flow_share),
                               least(difference / LEAST_DIFFERENCE, rule.least_flow));
    return from >= to ? flow : (uint16_t)-flow;
}

INLINED void find_flows(struct flows *restrict flows, const uint16_t *restrict values,
                        const uint16_t *restrict shut, struct layer_rule rule)
{
    for (int i = 0; i < X_EDGES; i++) {
        const int at = FIRST_CELL + i;
        flows->x[i] = flow_between(values[at - 1], values[at], rule) &
                      mask_if(shut == NULL || (shut[at] & SHUT_LOW_X) == 0);
    }
    for (int z = 0; z <= PLOT_SIDE; z++) {
        for (int x = 0; x < PLOT_SIDE; x++) {
            const int at = FIRST_CELL + z * PLANE_STRIDE + x;
            flows->z[z * PLOT_SIDE + x] =
                flow_between(values[at - PLANE_STRIDE], values[at], rule) &
                mask_if(shut == NULL || (shut[at] & SHUT_LOW_Z) == 0);
        }
    }
}

/* The unit or two that stand, now and then, for the fraction that a loss was rounded down by. */
INLINED uint16_t odd_loss(uint16_t value, struct layer_rule rule)
{
    const uint16_t fraction = (uint16_t)((uint32_t)value * rule.loss_share);
    return (uint16_t)(least(less(fraction, rule.fraction_bar), 1) +
                      least(less(value, rule.value_bar), 1));
}

/*
 * One unit more in a cell can be one more to each of its four neighbours, so what it gains seldom
 * matches its loss exactly, and it would flicker for ever. Decay gives way by up to that much.
 */
INLINED uint16_t mask_if_balanced(uint16_t old, uint16_t next, uint16_t loss)
{
    const uint16_t most_fall = least(loss, SIDES / 2);
    const uint16_t most_rise = (uint16_t)(SIDES - most_fall);
    return mask_if((less(less(old, next), most_fall) | less(less(next, old), most_rise)) == 0);
}

INLINED void step_row(uint16_t *restrict row, int z, const struct flows *restrict flows,
                      const struct supply *restrict supply, struct layer_rule rule, bool decays,
                      struct marks *restrict marks)
{
    const uint16_t *along = &flows->x[(ptrdiff_t)z * PLANE_STRIDE];
    const uint16_t if_fed = mask_if(rule.is_fed);
    for (int x = 0; x < PLOT_SIDE; x++) {
        const int at = z * PLOT_SIDE + x;
        const uint16_t old = row[x];
        const uint16_t spread =
            (uint16_t)(old + along[x] - along[x + 1] + flows->z[at] - flows->z[at + PLOT_SIDE]);
        const uint16_t given = supply == NULL ? 0 : supply->given[at];
        const uint16_t taken = supply == NULL ? 0 : supply->taken[at];
        const uint16_t kept =
            decays ? (uint16_t)(spread - share_of(spread, rule.loss_share)) : spread;
        uint16_t value = less(plus(kept, given), taken);
        if (decays) {
            const uint16_t balanced = if_fed & mask_if((less(spread, old) | given) != 0) &
                                      mask_if_balanced(old, value, (uint16_t)(spread - kept));
            const uint16_t held = old | mask_if(value == LAYER_FULL);
            marks->restless[x] |= (uint16_t)((old | value) & ~balanced);
            value = less(plus(less(kept, odd_loss(spread, rule)), given), taken);
            value = (uint16_t)((held & balanced) | (value & ~balanced));
        }
        marks->changed[x] |= value ^ old;
        marks->occupied[x] |= old | spread;
        row[x] = value;
    }
}

INLINED bool is_any(const uint16_t *columns)
{
    uint16_t any = 0;
    for (int x = 0; x < PLOT_SIDE; x++) {
        any |= columns[x];
    }
    return any != 0;
}

INLINED struct marks step_rows(uint16_t *values, const struct flows *flows,
                               const struct supply *supply, struct layer_rule rule, bool decays)
{
    struct marks marks = {0};
    for (int z = 0; z < PLOT_SIDE; z++) {
        step_row(&values[FIRST_CELL + z * PLANE_STRIDE], z, flows, supply, rule, decays, &marks);
    }
    return marks;
}

INLINED struct outcome step_plot(uint16_t *values, const uint16_t *shut,
                                 const struct supply *supply, struct layer_rule rule)
{
    struct flows flows;
    if (shut == NULL) {
        find_flows(&flows, values, NULL, rule);
    } else {
        find_flows(&flows, values, shut, rule);
    }
    const uint16_t *low_row = &values[plane_index(0, 0)];
    const uint16_t *high_row = &values[plane_index(0, PLOT_SIDE - 1)];
    uint16_t old_low_row[PLOT_SIDE];
    uint16_t old_high_row[PLOT_SIDE];
    memcpy(old_low_row, low_row, sizeof old_low_row);
    memcpy(old_high_row, high_row, sizeof old_high_row);
    struct marks marks;
    if (supply == NULL) {
        marks = rule.decays ? step_rows(values, &flows, NULL, rule, true)
                            : step_rows(values, &flows, NULL, rule, false);
    } else {
        marks = rule.decays ? step_rows(values, &flows, supply, rule, true)
                            : step_rows(values, &flows, supply, rule, false);
    }
    return (struct outcome){
        .has_changed = is_any(marks.changed),
        .is_restless = is_any(marks.restless),
        .is_empty = !is_any(marks.occupied),
        .has_changed_at =
            {
                [SIDE_LOW_X] = marks.changed[0] != 0,
                [SIDE_HIGH_X] = marks.changed[PLOT_SIDE - 1] != 0,
                [SIDE_LOW_Z] = memcmp(old_low_row, low_row, sizeof old_low_row) != 0,
                [SIDE_HIGH_Z] = memcmp(old_high_row, high_row, sizeof old_high_row) != 0,
            },
    };
}

struct outcome layer_kernel_portable(uint16_t *values, const uint16_t *shut,
                                     const struct supply *supply, const struct layer_rule *rule)
{
    return step_plot(values, shut, supply, *rule);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static struct outcome kernel_avx2(uint16_t *values,
                                                                  const uint16_t *shut,
                                                                  const struct supply *supply,
                                                                  const struct layer_rule *rule)
{
    return step_plot(values, shut, supply, *rule);
}
#endif

layer_kernel *layer_kernel_best(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return kernel_avx2;
    }
#endif
    return layer_kernel_portable;
}
