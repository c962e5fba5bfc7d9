/* The calls that only look something up, or keep the code map. */
#include "em/state/method.h"

#include <string.h>

const em_config *em_get_config(const em_manager *em)
{
    return em ? em->config : NULL;
}

em_collector *em_collector_find(em_manager *em, const char *name)
{
    for (uint32_t i = 0; em && name && i < em->store.collector_count; i++) {
        if (strcmp(em->config->collectors[i].name, name) == 0)
            return &em->store.collectors[i];
    }
    return NULL;
}

em_status em_stat(em_manager *em, const char *name, uint64_t *value, em_error *error)
{
    REQUIRE(em && name && value, error);
    const enum stat stat = emi_stat_named(name);
    if (stat == STAT_COUNT)
        return FAIL(error, EM_ERROR_NOT_FOUND, "there is no figure called '%s'", name);
    lock(em);
    emi_stats_refresh(em);
    *value = em->stats[stat];
    unlock(em);
    return EM_OK;
}

em_status em_code_add(em_manager *em, const em_code *code, em_error *error)
{
    REQUIRE(em && code && code->length > 0, error);
    REQUIRE(code->length <= UINTPTR_MAX - (uintptr_t)code->start, error);
    struct method *method = NULL;
    lock(em);
    em_status status = find_method(em, code->method, &method, error);
    if (status == EM_OK)
        status = emi_code_map_add(&em->code, code, &loader_of(method)->code, error);
    unlock(em);
    return status;
}

em_status em_code_remove(em_manager *em, const void *start, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    const bool found = emi_code_map_remove(&em->code, start);
    unlock(em);
    return found ? EM_OK : FAIL(error, EM_ERROR_NOT_FOUND, "no code starts at %p", start);
}

bool em_code_find(em_manager *em, const void *address, em_code *code)
{
    return em && code && emi_code_map_find(&em->code, address, code);
}
