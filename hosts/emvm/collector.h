/* The Boehm collector's interface, set up for threads. */
#ifndef EMVM_COLLECTOR_H
#define EMVM_COLLECTOR_H

#define GC_THREADS
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#endif
