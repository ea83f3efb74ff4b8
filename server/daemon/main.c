#include <inttypes.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "daemon/daemon.h"
#include "daemon/doors_check.h"
#include "daemon/systemd.h"
#include "rules/atlas.h"
#include "rules/xp.h"

static void print_sum(const char *what, struct atlas_sum sum, const char *note)
{
    if (sum.count > 0) {
        printf("  %-10s %12" PRId64 " XP from %zu%s\n", what, sum.xp, sum.count, note);
    }
}

static void print_atlas(const struct scene_plan *plan)
{
    const struct atlas *atlas = plan->rules.atlas;
    const uint32_t floors = plan->rules.floor_count;
    const double cells = (double)plan->geometry.cells_x * plan->geometry.cells_z * floors;
    double explorable = 0;
    for (uint32_t floor = 0; floor < floors; floor++) {
        explorable += (double)atlas->explorable_cells[floor];
    }
    printf("  %-10s %12" PRId64 " XP", "ground", xp_total_for_ground(plan));
    if (explorable < cells) {
        printf(" for all of it; %.4g%% is explorable", 100 * explorable / cells);
    }
    putchar('\n');
    const struct atlas_tally tally = atlas_tally(atlas, floors);
    print_sum("landmarks", tally.points, "");
    print_sum("regions", tally.regions, "");
    print_sum("milestones", tally.milestones, "");
    print_sum("firsts", tally.firsts, ", paid once a server and not in the total");
    if (atlas->landmarks.count > 0) {
        printf("  fingerprint of the landmarks: %016" PRIx64 "\n", atlas_fingerprint(atlas));
    }
}

static void print_scene(const struct scene_plan *plan, const struct tier_rules *tiers)
{
    const struct geometry *geometry = &plan->geometry;
    const int64_t xp =
        xp_total_for_ground(plan) + atlas_total_xp(plan->rules.atlas, plan->rules.floor_count);
    printf("scene %s: %" PRIu32 " x %" PRIu32 " cells of %g m", plan->name, geometry->cells_x,
           geometry->cells_z, geometry->cell_size);
    if (plan->rules.floor_count > 1) {
        printf(" on %" PRIu32 " floors", plan->rules.floor_count);
    }
    printf("; pays up to %" PRId64 " XP, enough for tier %" PRIu32 "\n", xp, xp_tier(tiers, xp));
    if (plan->rules.atlas != NULL) {
        print_atlas(plan);
    }
}

static enum fog_status check_config(const struct options *options, struct fog_error *error)
{
    struct config config;
    enum fog_status status = options_load_config(options, &config, error);
    if (status != FOG_OK) {
        return status;
    }
    status = doors_check_config(&config, error);
    for (size_t i = 0; i < config.scenes.count && status == FOG_OK; i++) {
        print_scene(&config.scenes.items[i], &config.tiers);
    }
    config_free(&config);
    return status;
}

int main(int count, char **arguments)
{
    const struct options options = options_parse(count, arguments);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A file at its size limit is then a full disk like any other. */
    umask(0077);

    struct fog_error error = {FOG_IO, "libsodium cannot start"};
    if (sodium_init() < 0 ||
        (options.only_checks ? check_config(&options, &error) : daemon_run(&options, &error))) {
        fprintf(stderr, "%sfogd: %s\n", systemd_takes_the_log() ? "<3>" : "", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
