/* What the tests of fogctl's cartography share: a small world, and ways to look at it. */
#ifndef FOG_SYSTEM_SUPPORT_H
#define FOG_SYSTEM_SUPPORT_H

#include "system/operator.h"

#define DESK_WORLD                                                                                 \
    "[tier 1]\ncoordinates = yes\n" FIELD "landmarks = field.csv\n"                                \
    "[scene tower]\nwidth = 98\ndepth = 98\nfloor_heights = 10\n"                                  \
    "[scene dungeon]\nwidth = 1000\ndepth = 1000\nmaps = instance\n"

enum {
    FULL_FIELD = 250 * 250 * 255
};

/* The row at z = 100 passes the mill, and that at 800 crosses the wood. */
static inline struct test_daemon desk_start(const char *config)
{
    test_write("field.csv", "id,name,x,z,width,depth,xp\n"
                            "mill,Old Mill,200,100,,,50\n"
                            "well,Well,900,900,,,7\n"
                            "wood,Darkwood,0,700,400,200,30\n");
    return daemon_start(config);
}

/* After this nobody is in memory. */
static inline void send_offline(struct test_daemon *daemon)
{
    daemon_stop(daemon);
    daemon_restart(daemon);
}

static inline void crash(struct test_daemon *daemon)
{
    daemon_kill(daemon);
    daemon_restart(daemon);
}

static inline int64_t fog_at(const struct test_daemon *daemon, const char *character, int x, int z)
{
    return member_integer(FOGCTL_JSON(daemon, "at", character, "--scene", "field", "--x",
                                      test_format("%d", x), "--z", test_format("%d", z)),
                          "fog");
}

/* A member of the character's first scene. */
static inline int64_t scene_count(const struct test_daemon *daemon, const char *character,
                                  const char *name)
{
    const json_t *scenes = json_object_get(FOGCTL_JSON(daemon, "show", character), "scenes");
    return member_integer(json_array_get(scenes, 0), name);
}

#define RESET(daemon, ...) FOGCTL_JSON(daemon, "reset", "--scene", "field", "--yes", __VA_ARGS__)

/* Of the map that `export` writes, with further arguments such as the character. */
#define COVERAGE(daemon, ...)                                                                      \
    member_integer(                                                                                \
        FOGCTL_JSON(daemon, "export", "--format", "raw", "-o", test_path("cells"), __VA_ARGS__),   \
        "coverage")

static inline const char *export_to(const struct test_daemon *daemon, const char *character,
                                    const char *scene, const char *format, const char *name)
{
    FOGCTL_JSON(daemon, "export", character, "--scene", scene, "--format", format, "-o",
                test_path(name));
    return test_path(name);
}

static inline void assert_same_bytes(const char *path, const char *other_path)
{
    struct buffer one = bytes_of(path);
    struct buffer other = bytes_of(other_path);
    ck_assert_uint_eq(one.size, other.size);
    ck_assert(memcmp(one.data, other.data, one.size) == 0);
    buffer_free(&one);
    buffer_free(&other);
}

/* Copies the file, with one bit changed if `flip_at` is inside it. */
static inline const char *copy_of(const char *path, const char *name, size_t flip_at)
{
    struct fog_error error;
    struct buffer contents = bytes_of(path);
    if (flip_at < contents.size) {
        contents.data[flip_at] ^= 1;
    }
    ASSERT_OK(file_replace(test_path(name), buffer_bytes(&contents), &error));
    buffer_free(&contents);
    return test_path(name);
}

#endif
