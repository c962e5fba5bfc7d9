/* The processor time of HotSpot's compiler threads, by the kernel's clocks. */
#ifndef HOSTS_OPENJDK_STEER_COMPILERS_H
#define HOSTS_OPENJDK_STEER_COMPILERS_H

#include <stdbool.h>
#include <stdint.h>

enum compiler {
    C1,
    C2,
    COMPILERS
};

/* Looks for their threads, which come and go, unless it has done so lately. */
void compilers_find(uint64_t now);
bool compilers_are_all_found(void);

/* All that a compiler has taken; 0 if none of its threads was found. */
uint64_t compilers_time(enum compiler compiler);

/* A compile has ended: returns what its compiler has taken since the one before. Where several
 * threads compile at once, that is right in sum but not for each. */
uint64_t compilers_charge(enum compiler compiler);

uint64_t compilers_compiles(enum compiler compiler);

#endif
