/* The signals that the program handles, and those of a fault. */
#ifndef EMVM_SIGNALS_H
#define EMVM_SIGNALS_H

/* Call it after heap_start. */
void signals_start(void);

#endif
