/* Templates that count. */
#include "hosts/emvm/tiers/quick/stubs.h"
#include "hosts/emvm/tiers/quick/writer.h"

void write_count(struct writer *w, const em_counter *counter)
{
    x86(&w->a, X_64 | X_INDIRECT, INDIRECT_INC, x86_at(&w->a, counter, RAX));
}

void write_probe(struct writer *w)
{
    x86_load_address(&w->a, RAX, w->at->pointer);
    x86_load(&w->a, 0, RCX, IN_THREAD(w, id));
    x86_call_out(&w->a, stubs.count);
}

/* The class is in RCX. */
static void record_class(struct writer *w, em_value_site *site)
{
    struct assembler *a = &w->a;
    const em_value_count *usual = em_value_site_first(site);
    uint32_t if_counted = 0;
    if (usual) {
        struct place place = x86_at(a, &usual->value, RAX);
        x86_alu(a, ALU_CMP, X_64, RCX, place);
        const uint32_t if_other = x86_skip(a, IF_NOT_EQUAL);
        place.offset += (int32_t)offsetof(em_value_count, count);
        x86(a, X_64 | X_INDIRECT, INDIRECT_INC, place);
        if_counted = x86_skip(a, ALWAYS);
        x86_land(a, if_other);
    }
    x86_load_address(a, RAX, site);
    x86_call_out(a, stubs.record_value);
    if (usual)
        x86_land(a, if_counted);
}

void write_receiver_probe(struct writer *w)
{
    struct assembler *a = &w->a;
    em_collector *collector = profiles_collector(w->profiles, EM_COLLECTOR_VALUE);
    em_collector_info info = {.size = sizeof info};
    em_collector_describe(collector, &info, NULL);
    uint32_t if_closed = 0;
    if (info.counting != EM_COUNTING_CONTINUOUS) {
        x86_test(a, X_64, x86_at(a, code_gate(collector), RAX));
        if_closed = x86_skip(a, IF_EQUAL);
    }
    /* The call itself throws for null, after it has been resolved. */
    const uint8_t receiver = read_slot(w, w->at->b, RCX);
    uint32_t if_null = 0;
    if (!is_not_null(w, w->at->b)) {
        x86_test(a, X_64, in_register(receiver));
        if_null = x86_skip(a, IF_EQUAL);
    }
    x86_load(a, X_64, RCX, IN_OBJECT(receiver, class));
    record_class(w, w->at->pointer);
    if (if_null)
        x86_land(a, if_null);
    if (if_closed)
        x86_land(a, if_closed);
}

void write_trace_count(struct writer *w, const em_counter *counter, em_counter_layout layout)
{
    struct assembler *a = &w->a;
    if (layout.mode == EM_COUNTERS_PLAIN) {
        write_count(w, counter);
        return;
    }
    x86_load(a, 0, RAX, in_memory(RDI, offsetof(struct thread, id)));
    x86_alu_number(a, ALU_AND, 0, in_register(RAX), (int32_t)layout.stripes - 1);
    x86_load_number(a, R10, layout.stride);
    x86(a, X_IMUL, RAX, in_register(R10));
    x86_load_address(a, R10, counter);
    x86(a, X_LOCK | X_64 | X_INDIRECT, INDIRECT_INC, in_array(R10, RAX, 3, 0));
}
