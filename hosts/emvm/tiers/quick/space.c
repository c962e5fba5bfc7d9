/* Sizes are rounded up by at most an eighth, to classes that each have a list of free blocks. */
#include "hosts/emvm/tiers/quick/space.h"

#include <pthread.h>
#include <sys/mman.h>

enum {
    STEPS = 8, /* classes from one power of two to the next */
    CLASSES = 32 * STEPS,
    SMALL_PROGRAM = 256 << 10
};

uint8_t *space_start;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t used;
static void *free_blocks[CLASSES]; /* each begins with the next */

bool space_open(void)
{
    void *start = mmap(NULL, SPACE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    space_start = start == MAP_FAILED ? NULL : start;
    /* A small program does without a huge page. */
    if (space_start)
        madvise(space_start + SMALL_PROGRAM, SPACE_SIZE - SMALL_PROGRAM, MADV_HUGEPAGE);
    return space_start;
}

/* Rounds the size up to that of its class. */
static size_t class_of_size(size_t *size)
{
    size_t step = SPACE_ALIGNMENT;
    size_t class = 0;
    for (; *size > step * 2 * STEPS; step *= 2)
        class += STEPS;
    const size_t steps = (*size + step - 1) / step;
    *size = steps * step;
    return class + steps;
}

uint8_t *space_take(size_t size, bool is_urgent)
{
    const size_t class = class_of_size(&size);
    pthread_mutex_lock(&lock);
    uint8_t *block = free_blocks[class];
    if (block) {
        free_blocks[class] = *(void **)(void *)block;
    } else if (used + size <= (is_urgent ? SPACE_SIZE : SPACE_SIZE / 4 * 3)) {
        block = space_start + used;
        used += size;
    }
    pthread_mutex_unlock(&lock);
    return block;
}

void space_give_back(uint8_t *block, size_t size)
{
    const size_t class = class_of_size(&size);
    pthread_mutex_lock(&lock);
    *(void **)(void *)block = free_blocks[class];
    free_blocks[class] = block;
    pthread_mutex_unlock(&lock);
}
