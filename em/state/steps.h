/* The compilers behind the configuration's steps: registered by the host, or plug-ins. */
#ifndef EM_STATE_STEPS_H
#define EM_STATE_STEPS_H

#include "config/model.h"
#include "port/log.h"

#include <em/step.h>

struct step_slot {
    _Atomic(const em_step *) step; /* set once */
    em_step plugin;
    void *library;
    char *failure;    /* why the plug-in did not open */
    uintptr_t opener; /* the thread that is opening it */
    struct log log;
};

struct steps {
    struct registered *registered;
    struct step_slot slots[MAX_STEPS];
};

/* A step that is in several chains has one slot. */
static inline struct step_slot *step_slot(struct steps *steps, const struct step_config *config)
{
    return &steps->slots[config->original];
}

/* Neither of these is called under the lock. */

/* Finds or loads the step's compiler. If there is none, the status is EM_ERROR_UNSUPPORTED. */
em_status emi_step_open(em_manager *em, const struct step_config *config, const em_step **step,
                        em_error *error);

void emi_steps_close(em_manager *em);

#endif
