#include "base/arena.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    max_align_t bytes[];
} ArenaBlock;

struct Arena {
    atomic_int users;
    Arena *parent;
    ArenaBlock *blocks;
};

Arena *ss_arena_new(Arena *parent) {
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        return NULL;
    arena->users = 1;
    arena->parent = parent;
    if (parent)
        parent->users++;
    return arena;
}

void ss_arena_release(Arena *arena) {
    while (arena && --arena->users == 0) {
        while (arena->blocks) {
            ArenaBlock *next = arena->blocks->next;
            free(arena->blocks);
            arena->blocks = next;
        }
        Arena *parent = arena->parent;
        free(arena);
        arena = parent;
    }
}

void *ss_arena_zeroed(Arena *arena, size_t size) {
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *ss_arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = ss_arena_zeroed(arena, size);
    if (copy && size)
        memcpy(copy, bytes, size);
    return copy;
}

const char *ss_arena_text(Arena *arena, const char *text) {
    return ss_arena_copy(arena, text, strlen(text) + 1);
}
