#include "hosts/emvm/tiers/quick/stubs.h"

#include "hosts/emvm/tiers/probes.h"
#include "hosts/emvm/tiers/quick/body.h"
#include "hosts/emvm/tiers/quick/space.h"

struct stubs stubs;

/* A leaf's stack has any alignment. */
static void call_aligned(struct assembler *a, uintptr_t function)
{
    x86_push(a, RBP);
    x86_load(a, X_64, RBP, in_register(RSP));
    x86_alu_number(a, ALU_AND, X_64, in_register(RSP), -16);
    x86_load_number(a, RAX, function);
    x86(a, X_INDIRECT, INDIRECT_CALL, in_register(RAX));
    x86_load(a, X_64, RSP, in_register(RBP));
    x86_pop(a, RBP);
}

static const uint8_t *finish(struct assembler *a)
{
    x86_byte(a, X_RET);
    const uint8_t *start = x86_place(a, true);
    x86_free(a);
    return start;
}

static const uint8_t *write_slow(void)
{
    struct assembler a = {0};
    for (uint8_t reg = REGISTERS; reg-- > 0;)
        x86_push(&a, reg);
    x86_load(&a, X_64, RDI, in_register(RSP));
    x86_load(&a, X_64, RSI, in_register(RDX));
    x86_load(&a, 0, RDX, in_register(RAX));
    call_aligned(&a, (uintptr_t)slow_run);
    for (int reg = 0; reg < REGISTERS; reg++)
        x86_pop(&a, reg == RAX || reg == RSP ? RCX : (uint8_t)reg);
    return finish(&a);
}

static const uint8_t *write_call(uintptr_t function)
{
    static const uint8_t kept[] = {RSI, RDI, R8, R9, R10, R11};
    struct assembler a = {0};
    for (size_t i = 0; i < sizeof kept; i++)
        x86_push(&a, kept[i]);
    x86_load(&a, X_64, RDI, in_register(RAX));
    x86_load(&a, X_64, RSI, in_register(RCX));
    call_aligned(&a, function);
    for (size_t i = sizeof kept; i-- > 0;)
        x86_pop(&a, kept[i]);
    return finish(&a);
}

static void write_stubs(void)
{
    if (space_open())
        stubs = (struct stubs){.slow = write_slow(),
                               .is_subtype = write_call((uintptr_t)class_is_subtype),
                               .record_value = write_call((uintptr_t)em_value_record),
                               .count = write_call((uintptr_t)probe_count)};
}

bool stubs_are_ready(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_stubs);
    return stubs.slow;
}
