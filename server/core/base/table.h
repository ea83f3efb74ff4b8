/*
 * A hash table from non-zero 64-bit keys to pointers, which it does not own. Empty when zeroed.
 *
 * To visit every entry, walk `slots` and skip those whose key is 0. Removing an entry may move a
 * later one into its slot.
 */
#ifndef FOG_BASE_TABLE_H
#define FOG_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct table_slot {
    uint64_t key;
    void *value;
};

struct table {
    struct table_slot *slots;
    size_t capacity; /* 0 or a power of two. */
    size_t count;
};

/* Where the search for a key begins. Mixes well, since games put shard and time bits in ids. */
static inline size_t table_home(const struct table *table, uint64_t key)
{
    key = (key ^ (key >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ (key >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
    return (size_t)(key >> 32) & (table->capacity - 1);
}

/* NULL if absent. */
static inline void *table_find(const struct table *table, uint64_t key)
{
    if (table->count == 0) {
        return NULL;
    }
    size_t at = table_home(table, key);
    while (table->slots[at].key != key && table->slots[at].key != 0) {
        at = (at + 1) & (table->capacity - 1);
    }
    return table->slots[at].value;
}

/* A key for a name: part of its BLAKE2b hash, so that nobody can pick a name that collides. */
uint64_t table_key_of_text(const char *text);

/* Adds or replaces. */
FOG_MUST_USE enum fog_status table_put(struct table *table, uint64_t key, void *value);
void table_remove(struct table *table, uint64_t key);
void table_free(struct table *table);

#endif
