/* The code map is a skip list. Writers hold the lock. Readers take none: they are counted, and a
 * removed range is freed only when none is inside. */
#ifndef EM_PARTS_CODE_MAP_H
#define EM_PARTS_CODE_MAP_H

#include "port/heap.h"
#include "port/list.h"

#include <em/code.h>

enum {
    CODE_LEVELS = 12
};

typedef _Atomic(struct range *) range_link;

struct code_map {
    range_link first[CODE_LEVELS];
    _Atomic uint32_t readers;
    struct link removed;
    struct heap *heap;
};

void emi_code_map_init(struct code_map *map, struct heap *heap);

/* `owned` is the list of the ranges that go together with this one: those of its loader. */
em_status emi_code_map_add(struct code_map *map, const em_code *code, struct link *owned,
                           em_error *error);
bool emi_code_map_remove(struct code_map *map, const void *start);
void emi_code_map_purge(struct code_map *map, struct link *owned);

/* Frees the removed ranges, unless a reader is inside. */
void emi_code_map_sweep(struct code_map *map);

bool emi_code_map_find(struct code_map *map, const void *address, em_code *code);

#endif
