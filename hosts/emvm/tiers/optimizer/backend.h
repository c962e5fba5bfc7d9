/* From an LLVM module to machine code in this process. Any thread may call these functions. */
#ifndef EMVM_OPTIMIZER_BACKEND_H
#define EMVM_OPTIMIZER_BACKEND_H

#include "hosts/emvm/tiers/code.h"

#include <llvm-c/Orc.h>

enum effort {
    EFFORT_NONE,
    EFFORT_USUAL, /* optimises, but selects instructions one at a time, which takes half as long */
    EFFORT_FULL
};

/* Only the first call does anything. */
em_status backend_start(em_error *error);

LLVMModuleRef backend_new_module(LLVMContextRef context);

/* Names and compiles those of `functions` that are not NULL. */
em_status backend_compile(em_job *job, LLVMModuleRef module,
                          const LLVMValueRef functions[PIECE_KINDS], enum effort effort,
                          struct code *code, em_error *error);

#endif
