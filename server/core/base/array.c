#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool array_grow(void *address_of_items, size_t *capacity, size_t needed, size_t item_bytes)
{
    const size_t grown = MAX_OF(needed, *capacity * 2);
    if (grown > SIZE_MAX / 2 / item_bytes) {
        return false;
    }
    void *items;
    memcpy(&items, address_of_items, sizeof items);
    items = realloc(items, grown * item_bytes);
    if (items == NULL) {
        return false;
    }
    memcpy(address_of_items, &items, sizeof items);
    *capacity = grown;
    return true;
}
