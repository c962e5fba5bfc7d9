/* The compile CSV. */
#ifndef REPORTS_COMPILES_H
#define REPORTS_COMPILES_H

#include <em/snapshot.h>
#include <stdio.h>

void emi_compiles_header(FILE *out);

/* The method's name comes in parts, the last of which is NULL. */
void emi_compiles_row(FILE *out, const char *const *name, const em_event *event);

#endif
