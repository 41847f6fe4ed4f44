/* Memory that is freed all at once. What is stored in it never changes or moves, so structs that point into it are
 * plain values, which may be copied freely while the arena lives. */
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

/* A new arena, which keeps `parent` alive so that values from both may be mixed. `parent` may be NULL, and may be in
 * use on another thread. NULL if memory ran out. */
Arena *ss_arena_new(Arena *parent);
void ss_arena_release(Arena *arena);

/* These give NULL only if memory ran out, also for a size of 0. */
void *ss_arena_zeroed(Arena *arena, size_t size);
void *ss_arena_copy(Arena *arena, const void *bytes, size_t size);
const char *ss_arena_text(Arena *arena, const char *text);
