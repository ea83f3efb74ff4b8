#include "base/table.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static struct table_slot *probe(const struct table *table, uint64_t key)
{
    size_t at = table_home(table, key);
    while (table->slots[at].key != key && table->slots[at].key != 0) {
        at = (at + 1) & (table->capacity - 1);
    }
    return &table->slots[at];
}

static enum fog_status grow(struct table *table)
{
    struct table grown = {.capacity = table->capacity ? table->capacity * 2 : 8,
                          .count = table->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (grown.slots == NULL) {
        return FOG_NO_MEMORY;
    }
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].key != 0) {
            *probe(&grown, table->slots[i].key) = table->slots[i];
        }
    }
    free(table->slots);
    *table = grown;
    return FOG_OK;
}

uint64_t table_key_of_text(const char *text)
{
    uint64_t hash[crypto_generichash_BYTES_MIN / sizeof(uint64_t)];
    crypto_generichash((uint8_t *)hash, sizeof hash, (const uint8_t *)text, strlen(text), NULL, 0);
    return hash[0] | 1;
}

enum fog_status table_put(struct table *table, uint64_t key, void *value)
{
    assert(key != 0);
    if (table->count >= table->capacity / 2 && grow(table) != FOG_OK) {
        return FOG_NO_MEMORY;
    }
    struct table_slot *slot = probe(table, key);
    table->count += slot->key == 0;
    *slot = (struct table_slot){key, value};
    return FOG_OK;
}

/* Closes the hole by moving back each later entry that could not be found past it. */
void table_remove(struct table *table, uint64_t key)
{
    const struct table_slot *slot = table->count == 0 ? NULL : probe(table, key);
    if (slot == NULL || slot->key == 0) {
        return;
    }
    const size_t mask = table->capacity - 1;
    size_t hole = (size_t)(slot - table->slots);
    for (size_t at = (hole + 1) & mask; table->slots[at].key != 0; at = (at + 1) & mask) {
        const size_t home = table_home(table, table->slots[at].key);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole] = (struct table_slot){0};
    table->count--;
}

void table_free(struct table *table)
{
    free(table->slots);
    *table = (struct table){0};
}
