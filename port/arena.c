#include "port/arena.h"

#include <string.h>

/* A chunk is an eighth of what the arena holds, so that little lies unused at the end of the last:
 * most loaders are small, and there can be 100,000 of them. */
enum {
    SMALLEST_CHUNK = 1024,
    LARGEST_CHUNK = 64 * 1024,
    GROWTH_DIVISOR = 8
};

struct arena_chunk {
    struct arena_chunk *next;
    size_t bytes;
};

static void *add_chunk(struct arena *arena, size_t payload)
{
    const size_t bytes = sizeof(struct arena_chunk) + payload;
    struct arena_chunk *chunk = emi_allocate(arena->heap, bytes);
    if (!chunk)
        return NULL;
    *chunk = (struct arena_chunk){arena->chunks, bytes};
    arena->chunks = chunk;
    arena->total += bytes;
    return chunk + 1;
}

static void *cut(struct arena_space *space, size_t bytes)
{
    space->left -= bytes;
    space->next += bytes;
    return space->next - bytes;
}

void *emi_arena_take(struct arena *arena, size_t bytes)
{
    bytes = bytes ? round_up(bytes, 8) : 8;
    if (bytes <= arena->remnant.left)
        return cut(&arena->remnant, bytes);
    if (bytes > arena->space.left) {
        size_t payload = round_up(arena->total / GROWTH_DIVISOR, 8);
        payload = payload < SMALLEST_CHUNK ? SMALLEST_CHUNK : payload;
        payload = payload > LARGEST_CHUNK ? LARGEST_CHUNK : payload;
        if (bytes > payload / 2)
            return add_chunk(arena, bytes);
        char *fresh = add_chunk(arena, payload);
        if (!fresh)
            return NULL;
        arena->remnant = arena->space;
        arena->space = (struct arena_space){fresh, payload};
    }
    return cut(&arena->space, bytes);
}

char *emi_arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = emi_arena_take(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void emi_arena_free(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        emi_free(arena->heap, chunk, chunk->bytes);
    }
    *arena = (struct arena){.heap = arena->heap};
}
