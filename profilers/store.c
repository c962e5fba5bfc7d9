#include "profilers/store.h"

#include "port/error.h"
#include "profilers/profile.h"

static void init_collector(struct store *store, uint32_t index,
                           const struct collector_config *config, const struct kind *kind)
{
    em_collector *collector = &store->collectors[index];
    collector->store = store;
    collector->config = config;
    collector->kind = kind;
    collector->index = index;
    collector->counting = (em_counting)config->counting;
    collector->is_counting = config->counting != EM_COUNTING_DISABLED;
    collector->has_gaps = config->counting != EM_COUNTING_CONTINUOUS;
    emi_slabs_init(&collector->slabs, &store->live,
                   config->mode == EM_COUNTERS_STRIPED ? (uint32_t)config->stripes : 1);
}

em_status emi_store_init(struct store *store, const em_config *config,
                         const struct kind *const kinds[], em_error *error)
{
    emi_mutex_init(&store->lock);
    list_init(&store->all_loaders);
    store->live.allocator = store->fixed.allocator;
    store->collector_count = config->collector_count;
    for (uint32_t i = 0; i < config->collector_count; i++)
        init_collector(store, i, &config->collectors[i], kinds[config->collectors[i].kind]);
    if (!emi_index_init(&store->methods, &store->fixed, 1 + config->collector_count) ||
        !emi_index_init(&store->loaders, &store->fixed, 1))
        return FAIL_MEMORY(error);
    return EM_OK;
}

void emi_store_destroy(struct store *store)
{
    emi_index_destroy(&store->methods);
    emi_index_destroy(&store->loaders);
    emi_mutex_destroy(&store->lock);
}

em_method_info emi_describe(const struct store *store, em_method method)
{
    em_method_info info = {0};
    store->host.describe_method(store->host.context, method, &info);
    info.class_name = info.class_name ? info.class_name : "";
    info.name = info.name ? info.name : "";
    info.descriptor = info.descriptor ? info.descriptor : "";
    return info;
}

em_status emi_loader_add(struct store *store, em_loader handle, const char *name,
                         struct stored_loader **added, em_error *error)
{
    if (emi_index_search(&store->loaders, handle))
        return FAIL(error, EM_ERROR_EXISTS, "loader %p has been added already", handle);
    struct stored_loader *loader = emi_allocate(&store->live, store->loader_bytes);
    if (!loader)
        return FAIL_MEMORY(error);
    loader->handle = handle;
    loader->store = store;
    loader->arena.heap = &store->live;
    loader->name = emi_copy_text(&store->live, name ? name : "");
    if (!loader->name || !emi_index_add(&store->loaders, handle, loader)) {
        emi_loader_free(loader);
        return FAIL_MEMORY(error);
    }
    loader->serial = ++store->loaders_added;
    list_init(&loader->values);
    *added = loader;
    list_append(&store->all_loaders, &loader->in_store);
    return EM_OK;
}

em_status emi_loader_find(const struct store *store, em_loader handle,
                          struct stored_loader **loader, em_error *error)
{
    *loader = index_get(&store->loaders, handle, 0);
    if (!*loader)
        return FAIL(error, EM_ERROR_NOT_FOUND, "loader %p was never added, or is unloaded", handle);
    return EM_OK;
}

static void purge_method(const struct stored_method *method)
{
    struct store *store = method->loader->store;
    emi_index_remove(&store->methods, method->handle);
    store->method_count--;
    for (const em_profile *profile = method->profiles; profile; profile = profile->next) {
        emi_profile_arm(profile, false);
        store->profiles_purged++;
    }
}

void emi_loader_purge(struct stored_loader *loader)
{
    struct store *store = loader->store;
    loader->is_purged = true;
    emi_index_remove(&store->loaders, loader->handle);
    for (const struct stored_method *method = loader->methods; method; method = method->next)
        index_prefetch(&store->methods, method->handle);
    for (const struct stored_method *method = loader->methods; method; method = method->next) {
        if (!loader->has_removals || index_get(&store->methods, method->handle, 0) == method)
            purge_method(method);
    }
    for (uint32_t i = 0; i < store->collector_count; i++) {
        if (store->collectors[i].kind->forget)
            store->collectors[i].kind->forget(loader);
    }
    store->loaders_purged++;
}

void emi_loader_detach(struct stored_loader *loader)
{
    for (const struct stored_method *method = loader->methods; method; method = method->next) {
        for (em_profile *profile = method->profiles; profile; profile = profile->next) {
            em_collector *collector = profile_collector(profile);
            if (profile->slab)
                emi_cell_free(&collector->slabs, profile_cell(profile));
            if (collector->kind->detach)
                collector->kind->detach(profile);
        }
    }
    list_remove(&loader->in_store);
}

void emi_loader_free(struct stored_loader *loader)
{
    struct heap *heap = &loader->store->live;
    emi_arena_free(&loader->arena);
    emi_free_text(heap, loader->name);
    emi_free(heap, loader, loader->store->loader_bytes);
}

em_status emi_method_add(struct stored_loader *loader, em_method handle,
                         struct stored_method **method, em_error *error)
{
    struct store *store = loader->store;
    if (emi_index_search(&store->methods, handle))
        return FAIL(error, EM_ERROR_EXISTS, "method %p has been started already", handle);
    *method = emi_arena_take(&loader->arena, store->method_bytes);
    if (!*method || !emi_index_add(&store->methods, handle, *method))
        return FAIL_MEMORY(error);
    **method = (struct stored_method){.handle = handle, .loader = loader, .next = loader->methods};
    loader->methods = *method;
    store->method_count++;
    return EM_OK;
}

void emi_method_remove(const struct stored_method *method)
{
    const uint64_t purged = method->loader->store->profiles_purged;
    purge_method(method);
    method->loader->profile_count -= method->loader->store->profiles_purged - purged;
    method->loader->has_removals = true;
}

em_status emi_method_find(const struct store *store, em_method handle,
                          struct stored_method **method, em_error *error)
{
    *method = index_get(&store->methods, handle, 0);
    if (!*method)
        return FAIL(error, EM_ERROR_NOT_FOUND, "method %p was never started, or is unloaded",
                    handle);
    return EM_OK;
}
