/* A growing array that starts as all zeros, and small helpers for counting. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define SS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SS_CLAMP(value, low, high) SS_MIN(SS_MAX(value, low), high)

/* Release with free(list.items). */
#define SS_LIST(type)            \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* False if memory ran out, which leaves the list as it was. */
#define SS_APPEND(list, ...)                                                                               \
    (ss_reserve(&(list).items, &(list).capacity, (list).count + 1, sizeof(__typeof__((list).items[0]))) && \
     ((list).items[(list).count] = (__VA_ARGS__), (list).count++, true))

/* Gives a list that was copied by assignment items of its own. False if memory ran out, which leaves it empty. */
#define SS_UNSHARE(list) ss_unshare(&(list).items, &(list).count, &(list).capacity, sizeof(__typeof__((list).items[0])))

bool ss_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size);
bool ss_unshare(void *items_address, size_t *count, size_t *capacity, size_t item_size);

/* A list of strings that ends with NULL, copied into one block for free(). NULL if memory ran out. */
const char **ss_copy_strings(const char *const *strings);
