/* Measures how much of a core C2 can have without taking it from the program. */
#ifndef HOSTS_OPENJDK_STEER_CORES_H
#define HOSTS_OPENJDK_STEER_CORES_H

#include <stdint.h>

/* Tells the EM, unless it has done so lately. */
void cores_measure(uint64_t now);

#endif
