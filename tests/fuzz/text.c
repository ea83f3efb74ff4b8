/* What people type: configs, traces, times, and lists of landmarks and doors. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "formats/config.h"
#include "formats/file.h"
#include "formats/timestamp.h"
#include "formats/trace.h"
#include "fuzz/target.h"

static bool load(const char *path)
{
    static struct config config;
    struct fog_error error;
    if (!fuzz_is_accepted(config_load(&config, path, &error), &error)) {
        return false;
    }
    MUST(config.scenes.count > 0);
    for (size_t i = 0; i < config.scenes.count; i++) {
        const struct scene_plan *plan = &config.scenes.items[i];
        struct geometry geometry = plan->geometry;
        MUST_SUCCEED(geometry_complete(&geometry, &error));
        MUST(geometry_equal(&geometry, &plan->geometry));
        MUST(plan->rules.floor_count >= 1 && plan->rules.floor_count <= LIMIT_FLOORS);
    }
    config_free(&config);
    return true;
}

static void read_world_file(const char *name, struct buffer *contents)
{
    char path[64];
    struct fog_error error;
    snprintf(path, sizeof path, "tests/fuzz/world/%s", name);
    MUST_SUCCEED(file_read(path, 1 << 20, contents, &error));
}

static void copy_world(void)
{
    static const char *const names[] = {"inn.map", "doors.csv", "landmarks.csv", "hills.raw"};
    static bool is_copied;
    for (size_t i = 0; !is_copied && i < COUNT_OF(names); i++) {
        struct buffer contents = {0};
        read_world_file(names[i], &contents);
        fuzz_write(names[i], buffer_bytes(&contents));
        buffer_free(&contents);
    }
    is_copied = true;
}

/* A config names files, and a made-up one must not lead to any outside its folder. */
static bool stays_in_folder(struct bytes input)
{
    for (size_t i = 0; i < input.size; i++) {
        if (input.data[i] == '/' && (i == 0 || !isalnum(input.data[i - 1]))) {
            return false;
        }
    }
    return true;
}

static bool run_config(const struct fuzz_target *target, struct bytes input)
{
    copy_world();
    return stays_in_folder(input) && load(fuzz_write(target->file, input));
}

/* The seed is the world's file of that name. */
static void sow_from_world(const struct fuzz_target *target, fuzz_sower *sower)
{
    struct buffer contents = {0};
    read_world_file(target->file + strlen("my-"), &contents);
    sower(target, buffer_bytes(&contents));
    buffer_free(&contents);
}

static bool load_list(const struct fuzz_target *target, const char *key, struct bytes input)
{
    char config[256];
    copy_world();
    fuzz_write(target->file, input);
    snprintf(config, sizeof config,
             "[scene a]\nwalls = inn.map, none\ncell_size = 1\nfloor_heights = 5\n%s = %s\n", key,
             target->file);
    return load(fuzz_write("list.ini", text_bytes(config)));
}

static bool run_landmarks(const struct fuzz_target *target, struct bytes input)
{
    return load_list(target, "landmarks", input);
}

static bool run_doors(const struct fuzz_target *target, struct bytes input)
{
    return load_list(target, "doors", input);
}

static bool run_trace(const struct fuzz_target *target, struct bytes input)
{
    struct fog_error error;
    struct trace trace;
    const struct trace_options options = {.character = 1, .max_radius = 100};
    if (!fuzz_is_accepted(trace_open(&trace, fuzz_write(target->file, input), &options, &error),
                          &error)) {
        return false;
    }
    MUST(trace.count >= trace.characters && trace.characters >= 1);
    for (size_t i = 0; i < trace.count; i++) {
        struct trace_sample sample;
        MUST_SUCCEED(trace_read(&trace, i, 1, &sample, &error));
        MUST(sample.character > 0 && isfinite(sample.x) && isfinite(sample.y) &&
             isfinite(sample.z));
        MUST(sample.radius >= 0 && sample.radius <= options.max_radius);
        MUST(sample.time_ms >= trace.least.time_ms && sample.time_ms <= trace.most.time_ms);
    }
    trace_close(&trace);
    return true;
}

/* Unless it owns up to a guess, a time reads the same whichever way round dates are written. */
static bool run_timestamp(const struct fuzz_target *target, struct bytes input)
{
    (void)target;
    char *text = fuzz_text(input);
    struct csv_habits habits = {0};
    int64_t time_ms;
    const bool is_accepted = timestamp_parse(text, &habits, &time_ms);
    for (unsigned habit = HABIT_DAY_FIRST;
         is_accepted && habits.guessed == 0 && habit <= HABIT_MONTH_FIRST; habit *= 2) {
        int64_t other_ms;
        MUST(!timestamp_parse(text, &(struct csv_habits){.known = habit}, &other_ms) ||
             other_ms == time_ms);
    }
    free(text);
    return is_accepted;
}

static void sow_timestamps(const struct fuzz_target *target, fuzz_sower *sower)
{
    static const char *const times[] = {"2024-01-02T15:04:05.678+01:00", "13.01.2024 15:04",
                                        "1/2/24 3:04:05 PM", "Tue, 2 Jan 2024 15:04:05 GMT",
                                        "1:02:03.5"};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        sower(target, text_bytes(times[i]));
    }
}

const struct fuzz_target text_targets[] = {
    {"config", run_config, sow_from_world, "my-world.ini"},
    {"trace", run_trace, NULL, "trace.csv"},
    {"timestamp", run_timestamp, sow_timestamps, NULL},
    {"landmarks-csv", run_landmarks, sow_from_world, "my-landmarks.csv"},
    {"landmarks-json", run_landmarks, NULL, "landmarks.json"},
    {"doors", run_doors, sow_from_world, "my-doors.csv"},
    {0},
};
