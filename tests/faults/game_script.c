#include <math.h>

#include "faults/game.h"
#include "support/test.h"

enum {
    SIDE = 160,
    GUILD = 7,
    COMMAND_EVERY = 7,
};

const char *game_config(const char *server_keys)
{
    char cells[SIDE * (SIDE + 1) + 1] = "";
    for (int i = 0; i < SIDE * (SIDE + 1); i++) {
        const int x = i % (SIDE + 1);
        const int z = i / (SIDE + 1);
        cells[i] = (char)(x == SIDE ? '\n' : x % 20 == 10 && z % 16 < 6 ? '@' : '.');
    }
    test_write("keep.map",
               test_format("type octile\nheight %d\nwidth %d\nmap\n%s", SIDE, SIDE, cells));
    test_write("keep.csv", "id,x,z,xp\nwell,84,84,50\nmill,120,140,70\ngate,30,60,90\n");
    return test_format("[server]\n%s"
                       "[scene keep]\nwalls = keep.map\nlandmarks = keep.csv\ncell_size = 1\n"
                       "sight_radius = 9\naward_area = 150\nmilestones = 2:30\nquiet_after = 1 h\n"
                       "layers = smoke\nweather_clock = commands\n",
                       server_keys);
}

static struct fog_sample sample_of(uint64_t number)
{
    const int64_t character = (int64_t)(number % GAME_CAST) + 1;
    const int64_t second = (int64_t)(number / GAME_CAST);
    const float time = (float)second;
    return (struct fog_sample){.character = character,
                               .time_ms = 1000 * (second + 1),
                               .x = 80 + 75 * sinf(time * 0.051F + (float)character * 0.1F),
                               .z = 80 + 75 * sinf(time * (0.03F + (float)character * 0.004F))};
}

static enum fog_status command(struct fog_client *client, uint64_t turn, struct fog_sample near,
                               struct fog_error *error)
{
    const struct fog_ground ground = {
        .scene = "keep", .shape = FOG_DISC, .x = near.x, .z = near.z, .radius = 6};
    const struct fog_wall wall = {
        sizeof wall,     "keep",      .id = "rubble", .shape = FOG_WALL_RECT,
        .x = near.x + 2, .z = near.z, .width = 1,     .depth = 4};
    const struct fog_emitter fire = {
        sizeof fire,       "keep",      .id = "fire", .outputs = &(struct fog_output){"smoke", 2},
        .output_count = 1, .x = near.x, .z = near.z};
    const struct fog_ward ward = {sizeof ward, "keep",      .id = "ward", .group = GUILD,
                                  .x = near.x, .z = near.z, .radius = 7};
    const struct fog_light torch = {sizeof torch, "keep", .id = "torch", .carrier = 1, .range = 5};
    switch (turn % 9) {
    case 1:
        return fog_join_group(client, GAME_FIRST_MEMBER + (int64_t)(turn / 9 % 3), GUILD, error);
    case 2:
        return fog_set_emitter(client, &fire, error);
    case 3:
        return fog_set_wall(client, &wall, error);
    case 4:
        return fog_grant(client, FOG_CHARACTER, near.character, &ground, error);
    case 5:
        return fog_set_ward(client, &ward, error);
    case 6:
        return fog_set_light(client, &torch, error);
    case 7:
        return fog_reset(client, FOG_CHARACTER, near.character, &ground, false, error);
    default:
        return fog_step_weather(client, "keep", 0, error);
    }
}

enum fog_status game_script(struct fog_client *client, uint64_t number, struct fog_error *error)
{
    const struct fog_sample sample = sample_of(number);
    return number % COMMAND_EVERY == 0 ? command(client, number / COMMAND_EVERY, sample, error)
                                       : fog_report(client, "keep", 0, &sample, 1, error);
}
