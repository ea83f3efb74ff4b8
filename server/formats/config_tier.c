/* [tier N]: the perks that a tier brings, to itself and the tiers above. */
#include <string.h>
#include <strings.h>

#include "formats/config_section.h"

/* TIER_COUNT if the section is not a tier's. */
static size_t tier_of(const struct ini_section *section)
{
    const char *name = section->name;
    const bool is_tier = strcasecmp(section->kind, "tier") == 0 && name[0] >= '0' &&
                         name[0] < '0' + TIER_COUNT && name[1] == '\0';
    return is_tier ? (size_t)(name[0] - '0') : TIER_COUNT;
}

static enum fog_status check_perk(const struct ini_section *section, const struct ini_entry *entry,
                                  struct fog_error *error)
{
    const struct perk perk;
    if (strlen(entry->key) >= sizeof perk.name || strlen(entry->value) >= sizeof perk.value) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "%.60s: a perk's name may be %zu bytes and its value %zu; shorten it",
                          entry->key, sizeof perk.name - 1, sizeof perk.value - 1);
    }
    const struct ini_entry *first = ini_section_find(section, entry->key);
    if (first != entry) {
        return error_fail(error, FOG_INVALID, "%s is already set on line %d; keep one of them",
                          entry->key, first->line);
    }
    if (entry->value[0] == '\0') {
        return error_fail(error, FOG_INVALID, "%s has no value; give it one or remove the line",
                          entry->key);
    }
    const enum fog_status status = text_check_name(entry->key, "perk's name", error);
    return status == FOG_OK ? text_check_name(entry->value, "perk's value", error) : status;
}

static enum fog_status set_perk(struct perks *perks, const struct ini_entry *entry,
                                struct fog_error *error)
{
    size_t at = 0;
    while (at < perks->count && strcasecmp(perks->items[at].name, entry->key) != 0) {
        at++;
    }
    if (at == LIMIT_PERKS) {
        return error_fail(error, FOG_OVER_LIMIT,
                          "the limit is %d perks a tier, with those of the tiers below",
                          LIMIT_PERKS);
    }
    struct perk *perk = &perks->items[at];
    if (at == perks->count) {
        text_copy(perk->name, sizeof perk->name, entry->key);
        perks->count++;
    }
    text_copy(perk->value, sizeof perk->value, entry->value);
    return FOG_OK;
}

static enum fog_status apply_section(const struct ini_file *file, const struct ini_section *section,
                                     struct perks *perks, struct fog_error *error)
{
    enum fog_status status = FOG_OK;
    for (size_t i = 0; i < section->entries.count && status == FOG_OK; i++) {
        const struct ini_entry *entry = &section->entries.items[i];
        status = check_perk(section, entry, error);
        if (status == FOG_OK) {
            status = set_perk(perks, entry, error);
        }
        status = ini_file_locate(file, entry->line, status, error);
    }
    return status;
}

/* Sections come in any order and perks pass upwards, so each section settles every tier. */
enum fog_status config_read_tier(struct config_draft *draft, const struct ini_section *section,
                                 struct fog_error *error)
{
    const struct ini_file *file = &draft->file;
    if (tier_of(section) == TIER_COUNT) {
        error_set(error, FOG_INVALID, "there is no tier %.60s; they are 0 to %d", section->name,
                  TIER_COUNT - 1);
        return ini_file_locate(file, section->line, FOG_INVALID, error);
    }
    struct perks perks = {0};
    enum fog_status status = FOG_OK;
    for (size_t tier = 0; tier < TIER_COUNT; tier++) {
        for (size_t i = 0; i < file->sections.count && status == FOG_OK; i++) {
            if (tier_of(&file->sections.items[i]) == tier) {
                status = apply_section(file, &file->sections.items[i], &perks, error);
            }
        }
        draft->cartography.tiers.perks[tier] = perks;
    }
    return status;
}
