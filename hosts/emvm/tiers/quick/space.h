/* Memory for quick code: one range of addresses, so that any of it can jump to any other. It is
 * writable while it runs, because methods share pages and jumps are patched. */
#ifndef EMVM_QUICK_SPACE_H
#define EMVM_QUICK_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SPACE_SIZE = 256 << 20,
    SPACE_ALIGNMENT = 16
};

/* NULL until space_open has succeeded. */
extern uint8_t *space_start;

/* Call it once. False if the system refuses executable memory. */
bool space_open(void);

/* NULL if the space is full. Its last quarter is only for what `is_urgent`: code that a running
 * method cannot do without. */
uint8_t *space_take(size_t size, bool is_urgent);
void space_give_back(uint8_t *block, size_t size);

#endif
