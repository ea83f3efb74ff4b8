#include "fuzz/tape.h"

#include <float.h>
#include <math.h>

#include "base/random.h"

/* Each list of names has a space at both ends. Together they suit the scenes in world/. */
static const struct {
    const char *names;
    int least;
    int count;
} usual_numbers[] = {
    {" version ", 1, 1},
    {" character from_character id watch subscription entered left peer ", 1, 3},
    {" x z from_x from_z to_x to_z time_ms end_row ", 0, 24},
    {" radius range width depth distance speed top limit step columns rows runs ", 1, 12},
    {" life_ms run_ms max_age_ms token_life_ms step_ms ", 1000, 200},
    {" cells_x ", 24, 1},
    {" rate threshold density intensity multiplier ", 1, 1},
    {" tier status count number first_number ", 0, 4},
};

static const struct {
    const char *names;
    const char *texts[4];
} usual_texts[] = {
    {" scene ", {"inn", "inn", "field", "cave"}},
    {" id trigger starts stops ", {"gate", "hearth", "alarm", "a"}},
    {" layer layers ", {"heat", "smoke", "heat", "water"}},
    {" name ", {"hearth", "ambient_light", "fog_density", "smoke.rate"}},
    {" region ", {"yard", "yard", "yard", "well"}},
    {" realm ", {"fuzz", "fuzz", "fuzz", "fuzz"}},
    {" role subject ", {"source", "player", "ledger", "admin"}},
    {" kind ", {"snapshot", "token", "ground", "landmark"}},
    {" planes ", {"visible", "light", "haze", "layer:heat"}},
    {" by file key json ", {"", "a", "{}", "b"}},
};

uint8_t tape_byte(struct bytes *tape)
{
    if (tape->size == 0) {
        return 0;
    }
    tape->size--;
    return *tape->data++;
}

struct bytes tape_bytes(struct bytes *tape)
{
    const size_t wanted = tape_byte(tape);
    const struct bytes taken = {tape->data, MIN_OF(wanted, tape->size)};
    *tape = (struct bytes){tape->data + taken.size, tape->size - taken.size};
    return taken;
}

static uint64_t take_literal(struct bytes *tape, size_t size)
{
    uint64_t bits = 0;
    while (size-- > 0) {
        bits = bits << 8 | tape_byte(tape);
    }
    return bits;
}

static bool is_among(const char *name, const char *names)
{
    const size_t size = strlen(name);
    for (const char *at = names; (at = strstr(at, name)) != NULL; at++) {
        if (at[-1] == ' ' && at[size] == ' ') {
            return true;
        }
    }
    return false;
}

/* What has no usual range, such as a floor, a group or a flag, is mostly 0 and else 1. */
static int usual_number(uint8_t choice, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(usual_numbers); i++) {
        if (is_among(name, usual_numbers[i].names)) {
            return usual_numbers[i].least + choice % usual_numbers[i].count;
        }
    }
    return choice % 8 == 7;
}

int64_t tape_integer(struct bytes *tape, const char *name)
{
    static const int64_t extremes[] = {0,          -1,        2,         31,
                                       32,         65536,     INT32_MAX, INT32_MIN,
                                       UINT32_MAX, INT64_MAX, INT64_MIN, INT64_MAX / 1000};
    const uint8_t choice = tape_byte(tape);
    if (choice < TAPE_UNUSUAL) {
        return usual_number(choice, name) * (int64_t)(strcmp(name, "time_ms") == 0 ? 500 : 1);
    }
    const size_t index = (size_t)choice - TAPE_UNUSUAL;
    return index < COUNT_OF(extremes) ? extremes[index] : (int64_t)take_literal(tape, 8);
}

float tape_float(struct bytes *tape, const char *name)
{
    static const float extremes[] = {0,     -1,      0.5F,     1e-30F,   256,       1e9F,
                                     -1e9F, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    const uint8_t choice = tape_byte(tape);
    if (choice < TAPE_UNUSUAL) {
        return (float)usual_number(choice, name);
    }
    const size_t index = (size_t)choice - TAPE_UNUSUAL;
    if (index < COUNT_OF(extremes)) {
        return extremes[index];
    }
    const uint32_t bits = (uint32_t)take_literal(tape, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *const *find_texts(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(usual_texts); i++) {
        if (is_among(name, usual_texts[i].names)) {
            return usual_texts[i].texts;
        }
    }
    return NULL;
}

bool tape_is_text(const char *name)
{
    return find_texts(name) != NULL;
}

struct bytes tape_text(struct bytes *tape, const char *name)
{
    const uint8_t choice = tape_byte(tape);
    const char *const *texts = find_texts(name);
    return choice >= TAPE_UNUSUAL ? tape_bytes(tape) : text_bytes(texts ? texts[choice % 4] : "");
}

void tape_sow(const struct fuzz_target *target, fuzz_sower *sower)
{
    struct random random = {1};
    for (int i = 0; i < 24; i++) {
        uint8_t choices[200];
        for (size_t k = 0; k < sizeof choices; k++) {
            choices[k] = (uint8_t)random_below(&random, TAPE_UNUSUAL);
        }
        sower(target, (struct bytes){choices, sizeof choices});
    }
}
