#include "live/team.h"

#include <stdlib.h>
#include <string.h>

#include "live/onlookers.h"
#include "world/character.h"

static void destroy(struct team *team)
{
    table_remove(&team->instance->teams, (uint64_t)team->group);
    free(team->eyes.items);
    free(team->sees.items);
    free(team->watching.items);
    free(team->runs.items);
    free(team);
}

struct team *team_join(struct presence *eye, int64_t group)
{
    struct instance *instance = eye->instance;
    struct team *team = team_find(instance, group);
    if (team == NULL && (team = malloc(sizeof *team)) != NULL) {
        *team = (struct team){.group = group, .instance = instance};
    }
    if (!live_check(instance->live,
                    team != NULL && table_put(&instance->teams, (uint64_t)group, team) == FOG_OK &&
                        ARRAY_PUSH(&team->eyes, eye))) {
        if (team != NULL && team->eyes.count == 0) {
            destroy(team);
        }
        return NULL;
    }
    for (size_t i = 0; i < eye->sees.count; i++) {
        team_gain(team, eye->sees.items[i]);
    }
    team->has_runs = false;
    team_note_change(team);
    return team;
}

void team_part(struct team *team, const struct presence *eye)
{
    size_t at = 0;
    while (team->eyes.items[at] != eye) {
        at++;
    }
    team->eyes.items[at] = team->eyes.items[--team->eyes.count];
    team->has_runs = false;
    team_note_change(team);
    if (team->eyes.count == 0) {
        destroy(team);
        return;
    }
    for (size_t i = 0; i < eye->sees.count; i++) {
        team_lose(team, eye->sees.items[i]);
    }
}

void team_gain(struct team *team, int64_t character)
{
    const size_t at = roster_search(&team->sees, character);
    if (at < team->sees.count && team->sees.items[at] == character) {
        team->watching.items[at]++;
    } else if (live_check(team->instance->live, ARRAY_RESERVE(&team->watching, 1) &&
                                                    roster_insert(&team->sees, at, character))) {
        uint32_t *count = team->watching.items + at;
        memmove(count + 1, count, (team->watching.count++ - at) * sizeof *count);
        *count = 1;
        team_note_change(team);
    }
}

void team_lose(struct team *team, int64_t character)
{
    const size_t at = roster_search(&team->sees, character);
    if (at < team->sees.count && team->sees.items[at] == character &&
        --team->watching.items[at] == 0) {
        uint32_t *count = team->watching.items + at;
        memmove(count, count + 1, (--team->watching.count - at) * sizeof *count);
        roster_erase(&team->sees, at);
        team_note_change(team);
    }
}

void team_note_change(struct team *team)
{
    if (team->is_told) {
        return;
    }
    const struct live *live = team->instance->live;
    team->is_told = true;
    onlookers_tell(team->instance, group_owner(team->group));
    for (size_t i = 0; live->onlookers.count > 0 && i < team->eyes.count; i++) {
        if (team->eyes.items[i]->character != 0) {
            onlookers_tell_own(live, team->eyes.items[i]->character);
        }
    }
}
