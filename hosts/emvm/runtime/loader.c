/* A loader's life, its memory and its table of classes.
 *
 *   unreachable ──▶ unload: anchored ──EM──▶ loader_release ──unreachable again──▶ destroy
 *
 * The last wait is for loaders that died with it and that the EM still uses: their classes may
 * point into its memory. */
#include "hosts/emvm/runtime/loader.h"

#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/java.h"

enum {
    SMALL_CHUNK = 4 << 10,
    LARGE_CHUNK = 64 << 10,
    LEAST_LOADERS_BETWEEN_COLLECTIONS = 256
};

struct kept {
    struct object *object;
    struct kept *next;
};

struct chunk {
    struct chunk *next;
    size_t left;
    _Alignas(max_align_t) char bytes[];
};

/* Guards every loader's lists. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint32_t live_loaders;
static _Atomic uint32_t collect_at = LEAST_LOADERS_BETWEEN_COLLECTIONS;

static void destroy(void *block, void *unused)
{
    (void)unused;
    struct loader *loader = block;
    for (struct class_file *file = loader->files; file; file = file->next)
        cf_class_free(&file->parsed);
    while (loader->chunks) {
        struct chunk *chunk = loader->chunks;
        loader->chunks = chunk->next;
        free(chunk);
    }
}

void loader_release(struct loader *loader)
{
    GC_register_finalizer_no_order(loader, destroy, NULL, NULL, NULL);
    GC_free(loader->anchor);
    loader->anchor = NULL;
}

static void unload(void *block, void *unused)
{
    (void)unused;
    struct loader *loader = block;
    *loader->anchor = loader;
    live_loaders--;
    upcalls.unload(loader);
}

/* Most of a loader's memory is outside the heap, and would never bring a collection about. */
static void collect_if_due(void)
{
    if (live_loaders < collect_at)
        return;
    gc_collect();
    collect_at = live_loaders + live_loaders / 2 + LEAST_LOADERS_BETWEEN_COLLECTIONS;
}

static struct loader *create(struct loader model)
{
    struct loader *loader = gc_allocate(sizeof *loader);
    *loader = model;
    if (!loader->names)
        loader->names = loader;
    upcalls.add_loader(loader);
    if (loader->can_unload) {
        live_loaders++;
        loader->anchor = gc_allocate_root(sizeof(struct loader *));
        GC_register_finalizer_no_order(loader, unload, NULL, NULL, NULL);
    }
    return loader;
}

struct loader *loader_create_boot(void)
{
    return create((struct loader){.is_trusted = true});
}

struct loader *loader_create_beside(struct loader *names)
{
    collect_if_due();
    return create((struct loader){.object = names->object,
                                  .names = names,
                                  .parent = names,
                                  .can_unload = true,
                                  .is_trusted = names->is_trusted});
}

static bool is_a(const struct object *object, const char *name)
{
    return object->class->loader == vm.boot_loader && strcmp(object->class->name, name) == 0;
}

struct loader *loader_of(struct object *object)
{
    static pthread_mutex_t creating = PTHREAD_MUTEX_INITIALIZER;
    if (!object)
        return vm.boot_loader;
    _Atomic(struct loader *) *own = &FIELD(object, VM_FIELD, _Atomic(struct loader *));
    if (*own)
        return *own;
    const bool is_app = is_a(object, "jdk/internal/loader/ClassLoaders$AppClassLoader");
    const bool is_platform = is_a(object, "jdk/internal/loader/ClassLoaders$PlatformClassLoader");
    const bool is_reflective = is_a(object, "jdk/internal/reflect/DelegatingClassLoader");
    struct loader *parent = loader_of(MEMBER(object, "parent", struct object *));
    collect_if_due();
    pthread_mutex_lock(&creating);
    if (!*own)
        *own = create((struct loader){.object = object,
                                      .names = is_reflective ? parent : NULL,
                                      .parent = parent,
                                      .can_unload = !is_app && !is_platform,
                                      .is_trusted = is_reflective});
    if (is_app)
        vm.app_loader = *own;
    pthread_mutex_unlock(&creating);
    return *own;
}

bool loader_is_jdk(const struct loader *loader)
{
    return !loader->names->can_unload && loader->names != vm.app_loader;
}

void *loader_allocate(struct loader *loader, size_t size)
{
    size = round_up(size, sizeof(uint64_t));
    const size_t usual = loader->can_unload ? SMALL_CHUNK : LARGE_CHUNK;
    pthread_mutex_lock(&lock);
    struct chunk *chunk = loader->chunks;
    if (!chunk || chunk->left < size) {
        /* A large block gets a chunk of its own, behind the one in use. */
        const bool is_large = size > usual / 4;
        struct chunk **link = chunk && is_large ? &chunk->next : &loader->chunks;
        const size_t room = is_large ? size : usual;
        chunk = allocate(sizeof *chunk + room);
        chunk->left = room;
        chunk->next = *link;
        *link = chunk;
    }
    chunk->left -= size;
    void *block = chunk->bytes + chunk->left;
    pthread_mutex_unlock(&lock);
    return block;
}

char *loader_copy_text(struct loader *loader, const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(loader_allocate(loader, size), text, size);
}

void loader_keep(struct loader *loader, struct object *object)
{
    struct kept *kept = gc_allocate(sizeof *kept);
    pthread_mutex_lock(&lock);
    *kept = (struct kept){object, loader->kept};
    loader->kept = kept;
    pthread_mutex_unlock(&lock);
}

void loader_keep_file(struct loader *loader, struct class_file *file)
{
    pthread_mutex_lock(&lock);
    file->next = loader->files;
    loader->files = file;
    pthread_mutex_unlock(&lock);
}

struct class *loader_publish(struct loader *loader, struct class *class)
{
    return table_add(&loader->classes, class->name, class);
}

struct class *loader_find_own(struct loader *loader, const char *name)
{
    return table_find(&loader->classes, name);
}
