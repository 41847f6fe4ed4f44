#include "base/list.h"

#include <stdlib.h>
#include <string.h>

bool ss_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return true;
    void *items;
    memcpy(&items, items_address, sizeof items);
    const size_t grown = SS_MAX(wanted, *capacity + *capacity / 2 + 8);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

bool ss_unshare(void *items_address, size_t *count, size_t *capacity, size_t item_size) {
    void *shared, *own = *count ? malloc(*count * item_size) : NULL;
    const bool copied = own || !*count;
    memcpy(&shared, items_address, sizeof shared);
    if (own)
        memcpy(own, shared, *count * item_size);
    else
        *count = 0;
    memcpy(items_address, &own, sizeof own);
    *capacity = *count;
    return copied;
}

const char **ss_copy_strings(const char *const *strings) {
    size_t count = 0, bytes = 0;
    while (strings[count])
        bytes += strlen(strings[count++]) + 1;
    const char **copy = calloc((count + 1) * sizeof *copy + bytes, 1);
    char *text = copy ? (char *)(copy + count + 1) : NULL;
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = text;
        text = stpcpy(text, strings[i]) + 1;
    }
    return copy;
}
