/* From an LLVM module to machine code in this process. Any thread may call these functions. */
#ifndef EMVM_JIT_BACKEND_H
#define EMVM_JIT_BACKEND_H

#include <em/step.h>
#include <llvm-c/Orc.h>

/* The functions that one module can have. */
enum piece_kind {
    PIECE_METHOD,
    PIECE_COUNTING, /* adds to the trace counter, then runs PIECE_METHOD */
    PIECE_LOOP,     /* runs the method from the head of a loop */
    PIECE_KINDS
};

struct piece {
    void *start; /* NULL if the module has no such function */
    size_t length;
};

struct machine_code {
    struct piece pieces[PIECE_KINDS];
    LLVMOrcResourceTrackerRef tracker;
};

/* Only the first call does anything. */
em_status backend_start(em_error *error);

LLVMModuleRef backend_new_module(LLVMContextRef context);

/* Names and compiles those of `functions` that are not NULL. */
em_status backend_compile(em_job *job, LLVMModuleRef module,
                          const LLVMValueRef functions[PIECE_KINDS], bool optimizes,
                          struct machine_code *code, em_error *error);

void backend_free(struct machine_code *code);

#endif
