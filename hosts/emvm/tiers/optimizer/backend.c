#include "hosts/emvm/tiers/optimizer/backend.h"

#include <inttypes.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Object.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* From LLVM 18 on, plain instcombine ends the process if one round leaves work undone. */
#if LLVM_VERSION_MAJOR >= 18
#define COMBINE "instcombine<no-verify-fixpoint>"
#else
#define COMBINE "instcombine"
#endif

/* The translator has inlined already, so a short list of passes does. */
#define PASSES                                                                                     \
    "function(sroa,early-cse<memssa>,simplifycfg," COMBINE ",jump-threading,"                      \
    "correlated-propagation,loop-mssa(loop-rotate,licm,simple-loop-unswitch),gvn," COMBINE         \
    ",simplifycfg)"

/* A target machine is slow to make, and serves one compile at a time. */
struct machine {
    struct machine *next;
    LLVMTargetMachineRef target;
};

typedef char symbol_name[32];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LLVMOrcLLJITRef linker;
static LLVMTargetRef host;
static struct machine *idle_machines[2]; /* by whether they optimise */
static struct pool machines;
static _Atomic uint64_t symbol_count;

static em_status from_error(LLVMErrorRef cause, em_error *error)
{
    if (!cause)
        return EM_OK;
    char *text = LLVMGetErrorMessage(cause);
    snprintf(error->message, sizeof error->message, "LLVM: %s", text);
    LLVMDisposeErrorMessage(text);
    return EM_ERROR_COMPILE;
}

static em_status from_message(LLVMBool has_failed, char *text, em_error *error)
{
    const em_status status = has_failed ? from_error(LLVMCreateStringError(text), error) : EM_OK;
    LLVMDisposeMessage(text);
    return status;
}

static em_status start(em_error *error)
{
    const char *const options[] = {
        "emvm",
        /* Strength reduction can leave the only pointer to an array outside it, where the
         * collector would not see it. */
        "-disable-lsr",
        /* These passes cost more time than they save. */
        "-enable-misched=false", "-disable-constant-hoisting", "-disable-postra-machine-licm",
        "-disable-machine-sink", "-disable-postra-machine-sink", "-enable-shrink-wrap=false",
        "-disable-early-taildup", "-disable-x86-lea-opt", "-x86-disable-avoid-SFB",
        "-disable-partial-libcall-inlining", "-disable-mergeicmps", "-x86-machine-combiner=false",
        "-disable-early-ifcvt", "-no-stack-coloring"};
    LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, NULL);
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    em_status status = from_error(LLVMOrcCreateLLJIT(&linker, NULL), error);
    if (status != EM_OK)
        return status;
    /* LLVM may turn an instruction into a call of the C library. */
    LLVMOrcDefinitionGeneratorRef symbols = NULL;
    status = from_error(
        LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&symbols, 0, NULL, NULL), error);
    if (status != EM_OK)
        return status;
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(linker), symbols);
    char *text = NULL;
    const LLVMBool has_failed =
        LLVMGetTargetFromTriple(LLVMOrcLLJITGetTripleString(linker), &host, &text);
    return from_message(has_failed, text, error);
}

em_status backend_start(em_error *error)
{
    pthread_mutex_lock(&lock);
    const em_status status = host ? EM_OK : start(error);
    pthread_mutex_unlock(&lock);
    return status;
}

/* Each module starts a page. If all code began there, it would compete for a few sets of the
 * processor's caches. */
static void stagger(LLVMModuleRef module)
{
    enum {
        CACHE_LINE = 64,
        PLACES = 59,
        STEP = 7
    };
    static _Atomic uint32_t count;
    char text[32];
    const int length =
        snprintf(text, sizeof text, ".text\n.skip %u\n", count++ * STEP % PLACES * CACHE_LINE);
    LLVMSetModuleInlineAsm2(module, text, (size_t)length);
}

LLVMModuleRef backend_new_module(LLVMContextRef context)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("emvm", context);
    LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(linker));
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(linker));
    stagger(module);
    return module;
}

static struct machine *borrow_machine(bool optimizes)
{
    pthread_mutex_lock(&lock);
    struct machine *machine = idle_machines[optimizes];
    if (machine)
        idle_machines[optimizes] = machine->next;
    else
        machine = TAKE(&machines, struct machine, 1);
    pthread_mutex_unlock(&lock);
    if (machine->target)
        return machine;
    char *cpu = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    machine->target = LLVMCreateTargetMachine(
        host, LLVMOrcLLJITGetTripleString(linker), cpu, features,
        optimizes ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(cpu);
    return machine;
}

static void return_machine(struct machine *machine, bool optimizes)
{
    pthread_mutex_lock(&lock);
    machine->next = idle_machines[optimizes];
    idle_machines[optimizes] = machine;
    pthread_mutex_unlock(&lock);
}

/* The passes must not split or repeat an access that may race. The code generator does neither, and
 * has a fast way only for accesses that are not atomic. */
static void relax_accesses(LLVMModuleRef module)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(f); b; b = LLVMGetNextBasicBlock(b)) {
            for (LLVMValueRef at = LLVMGetFirstInstruction(b); at;
                 at = LLVMGetNextInstruction(at)) {
                if ((LLVMIsALoadInst(at) || LLVMIsAStoreInst(at)) &&
                    LLVMGetOrdering(at) == LLVMAtomicOrderingUnordered)
                    LLVMSetOrdering(at, LLVMAtomicOrderingNotAtomic);
            }
        }
    }
}

static em_status optimize(em_job *job, LLVMModuleRef module, LLVMTargetMachineRef target,
                          em_error *error)
{
    em_job_phase(job, "optimize");
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    const em_status status = from_error(LLVMRunPasses(module, PASSES, target, options), error);
    LLVMDisposePassBuilderOptions(options);
    relax_accesses(module);
    return status == EM_OK && em_job_cancelled(job) ? EM_ERROR_STALE : status;
}

static em_status generate(em_job *job, LLVMModuleRef module, enum effort effort,
                          LLVMMemoryBufferRef *object, em_error *error)
{
    const bool optimizes = effort != EFFORT_NONE;
    /* LLVM trusts its input, so a mistake in it must end the compile here, and not the process. */
    char *text = NULL;
    LLVMBool has_failed = LLVMVerifyModule(module, LLVMReturnStatusAction, &text);
    em_status status = from_message(has_failed, text, error);
    struct machine *machine = borrow_machine(optimizes);
    if (status == EM_OK && optimizes)
        status = optimize(job, module, machine->target, error);
    if (status == EM_OK) {
        em_job_phase(job, "generate");
#if LLVM_VERSION_MAJOR >= 18
        LLVMSetTargetMachineFastISel(machine->target, effort != EFFORT_FULL);
#endif
        text = NULL;
        has_failed = LLVMTargetMachineEmitToMemoryBuffer(machine->target, module, LLVMObjectFile,
                                                         &text, object);
        status = from_message(has_failed, text, error);
    }
    return_machine(machine, optimizes);
    return status;
}

static em_status measure(LLVMMemoryBufferRef object, symbol_name *names, struct piece *pieces,
                         em_error *error)
{
    char *text = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, &text);
    if (!binary)
        return from_message(true, text, error);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        for (int i = 0; i < PIECE_KINDS; i++) {
            if (*names[i] && strcmp(names[i], LLVMGetSymbolName(symbol)) == 0)
                pieces[i].length = LLVMGetSymbolSize(symbol);
        }
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeBinary(binary);
    return EM_OK;
}

static void free_linked(void *tracker)
{
    enum {
        FREES_PER_SWEEP = 256
    };
    static _Atomic uint32_t frees;
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    if (++frees % FREES_PER_SWEEP == 0)
        LLVMOrcSymbolStringPoolClearDeadEntries(
            LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(linker)));
}

/* Takes the object file. */
static em_status link_object(LLVMMemoryBufferRef object, symbol_name *names, struct code *code,
                             em_error *error)
{
    em_status status = measure(object, names, code->pieces, error);
    if (status != EM_OK) {
        LLVMDisposeMemoryBuffer(object);
        return status;
    }
    code->free_memory = free_linked;
    code->memory = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(linker));
    status = from_error(LLVMOrcLLJITAddObjectFileWithRT(linker, code->memory, object), error);
    for (int i = 0; status == EM_OK && i < PIECE_KINDS; i++) {
        LLVMOrcExecutorAddress address = 0;
        if (*names[i])
            status = from_error(LLVMOrcLLJITLookup(linker, &address, names[i]), error);
        code->pieces[i].start = (void *)(uintptr_t)address;
    }
    return status;
}

em_status backend_compile(em_job *job, LLVMModuleRef module,
                          const LLVMValueRef functions[PIECE_KINDS], enum effort effort,
                          struct code *code, em_error *error)
{
    symbol_name names[PIECE_KINDS] = {{0}};
    for (int i = 0; i < PIECE_KINDS; i++) {
        if (!functions[i])
            continue;
        snprintf(names[i], sizeof names[i], "emvm.%" PRIu64, symbol_count++);
        LLVMSetValueName2(functions[i], names[i], strlen(names[i]));
    }
    LLVMMemoryBufferRef object = NULL;
    const em_status status = generate(job, module, effort, &object, error);
    if (status != EM_OK)
        return status;
    em_job_phase(job, "link");
    return link_object(object, names, code, error);
}
