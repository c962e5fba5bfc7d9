/* What an EM knows of loaders, methods and profiles. All the collectors share it.
 *
 * A loader is added, purged (look-ups no longer find it, but its memory stands), and then freed.
 * Its methods and profiles live in its arena, so both steps cost only what the loader holds.
 *
 * The store's owner may keep records of its own that begin with a loader's and a method's.
 *
 * `lock` is the EM's one lock. It guards everything in profilers/ and em/ that is not atomic, or
 * fixed once made. No callback runs under it. */
#ifndef PROFILERS_STORE_H
#define PROFILERS_STORE_H

#include "config/model.h"
#include "profilers/index.h"
#include "profilers/method_name.h"
#include "profilers/slab.h"

struct stored_loader {
    em_loader handle;
    struct store *store;
    struct arena arena;
    char *name;
    uint64_t serial; /* from 1 */
    struct stored_method *methods;
    uint64_t profile_count;
    atomic_bool is_purged;
    bool has_removals; /* its list has methods that look-ups no longer find */
    struct link in_store;
    struct link values; /* slots of other loaders' sites that hold one of its values */
};

struct stored_method {
    em_method handle;
    struct stored_loader *loader;
    struct stored_method *next;
    em_profile *profiles;
};

struct em_collector {
    struct store *store;
    const struct collector_config *config;
    bool may_estimate; /* nothing reads its counts but a policy that weighs time */
    const struct kind *kind;
    void *owner; /* for calls that are given only the collector */
    uint32_t index;
    struct slab_set slabs;
    _Atomic(em_counting) counting;
    atomic_bool is_counting;
    atomic_bool has_gaps; /* it has not counted all the time, or has been reset */
};

struct store {
    struct index methods; /* column 0 is the method; then a profile for each collector */
    struct index loaders;
    em_host host;
    em_collector collectors[MAX_COLLECTORS];
    uint32_t collector_count;
    size_t loader_bytes; /* of the owner's records */
    size_t method_bytes;
    struct heap live;  /* what loaders hold: back at zero when they are gone */
    struct heap fixed; /* the rest */

    struct mutex lock;
    struct link all_loaders; /* until they are freed */
    uint64_t loaders_added;
    uint64_t loaders_purged;
    uint64_t method_count;
    uint64_t profiles_created;
    uint64_t profiles_purged;
};

/* `fixed`, `host` and the two sizes are set already, and `kinds` is indexed by em_collector_kind.
 * After a failure, too, call emi_store_destroy. */
em_status emi_store_init(struct store *store, const em_config *config,
                         const struct kind *const kinds[], em_error *error);

/* Every loader has been freed. */
void emi_store_destroy(struct store *store);

/* Never under the lock. The names that it gives are not NULL. */
em_method_info emi_describe(const struct store *store, em_method method);

/* The rest need the lock. */

em_status emi_loader_add(struct store *store, em_loader handle, const char *name,
                         struct stored_loader **added, em_error *error);
em_status emi_loader_find(const struct store *store, em_loader handle,
                          struct stored_loader **loader, em_error *error);
void emi_loader_purge(struct stored_loader *loader);

/* Takes a purged loader out of the store. It may then be freed, with or without the lock. */
void emi_loader_detach(struct stored_loader *loader);
void emi_loader_free(struct stored_loader *loader);

em_status emi_method_add(struct stored_loader *loader, em_method handle,
                         struct stored_method **method, em_error *error);
/* Purges one method. Its memory stands until its loader is freed. */
void emi_method_remove(const struct stored_method *method);
em_status emi_method_find(const struct store *store, em_method handle,
                          struct stored_method **method, em_error *error);

#endif
