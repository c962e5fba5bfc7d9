/* Memory that is handed out piece by piece, never moves, and is freed all at once. */
#ifndef PORT_ARENA_H
#define PORT_ARENA_H

#include "port/heap.h"

struct arena_space {
    char *next;
    size_t left;
};

/* Starts zeroed, but for the heap. */
struct arena {
    struct heap *heap;
    struct arena_chunk *chunks;
    struct arena_space space;
    struct arena_space remnant; /* the end of the chunk before, for small pieces */
    size_t total;
};

/* Zeroed memory aligned to 8, or NULL. */
void *emi_arena_take(struct arena *arena, size_t bytes);

/* A terminated copy of `length` bytes, or NULL. */
char *emi_arena_text(struct arena *arena, const char *text, size_t length);

void emi_arena_free(struct arena *arena);

#endif
