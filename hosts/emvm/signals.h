/* The signals that end the program, and those of a fault. */
#ifndef EMVM_SIGNALS_H
#define EMVM_SIGNALS_H

/* Call it before there are threads. */
void signals_start(void);

/* Waits for SIGINT, SIGTERM or SIGHUP, and returns it. */
int signals_await(void);

#endif
