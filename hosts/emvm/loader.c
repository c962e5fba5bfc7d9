/* A loader's life, its memory and its table of classes.
 *
 *   unreachable ──▶ unload: anchored ──EM──▶ loader_release ──unreachable again──▶ destroy
 *
 * The last wait is for loaders that died with it and that the EM still uses: their classes may
 * point into its memory. */
#include "hosts/emvm/loader.h"

#include "hosts/emvm/class_file.h"
#include "hosts/emvm/collector.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/manager.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/text.h"

enum {
    SMALL_CHUNK = 4 << 10,
    LARGE_CHUNK = 64 << 10,
    LEAST_LOADERS_BETWEEN_COLLECTIONS = 256
};

struct class_entry {
    struct class *class;
    struct class_entry *next;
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

/* Guards every loader's table and lists. */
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
    manager_unload(loader);
}

/* Most of a loader's memory is outside the heap, and would never bring a collection about. */
static void collect_if_due(void)
{
    if (++live_loaders < collect_at)
        return;
    heap_collect();
    collect_at = live_loaders + live_loaders / 2 + LEAST_LOADERS_BETWEEN_COLLECTIONS;
}

struct loader *loader_create(struct object *object, struct class_path *path)
{
    struct loader *loader = heap_allocate_internal(sizeof *loader);
    loader->object = object;
    loader->path = path;
    loader->can_unload = !path;
    manager_add_loader(loader);
    if (object)
        FIELD(object, VM_FIELD, struct loader *) = loader;
    if (loader->can_unload) {
        collect_if_due();
        loader->anchor = or_die(GC_malloc_uncollectable(sizeof(struct loader *)));
        GC_register_finalizer_no_order(loader, unload, NULL, NULL, NULL);
    }
    return loader;
}

struct loader *loader_of(struct object *object)
{
    return object ? FIELD(object, VM_FIELD, struct loader *) : vm.boot_loader;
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
    struct kept *kept = heap_allocate_internal(sizeof *kept);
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

static struct class_entry **bucket(const struct loader *loader, const char *name)
{
    return &loader->table[hash_bytes(name, strlen(name)) & (loader->table_size - 1)];
}

static struct class *look_up(const struct loader *loader, const char *name)
{
    const struct class_entry *entry = loader->table ? *bucket(loader, name) : NULL;
    while (entry && strcmp(entry->class->name, name) != 0)
        entry = entry->next;
    return entry ? entry->class : NULL;
}

static void insert(struct loader *loader, struct class_entry *entry)
{
    struct class_entry **first = bucket(loader, entry->class->name);
    entry->next = *first;
    *first = entry;
}

static void grow_table(struct loader *loader)
{
    struct class_entry **old = loader->table;
    const uint32_t old_size = loader->table_size;
    loader->table_size = old_size ? 4 * old_size : 16;
    loader->table = heap_allocate_internal(loader->table_size * sizeof(struct class_entry *));
    for (uint32_t i = 0; i < old_size; i++) {
        while (old[i]) {
            struct class_entry *entry = old[i];
            old[i] = entry->next;
            insert(loader, entry);
        }
    }
}

struct class *loader_publish(struct loader *loader, struct class *class)
{
    pthread_mutex_lock(&lock);
    struct class *first = look_up(loader, class->name);
    if (!first) {
        if (loader->class_count++ == loader->table_size)
            grow_table(loader);
        struct class_entry *entry = heap_allocate_internal(sizeof *entry);
        entry->class = first = class;
        insert(loader, entry);
    }
    pthread_mutex_unlock(&lock);
    return first;
}

struct class *loader_find_own(struct loader *loader, const char *name)
{
    pthread_mutex_lock(&lock);
    struct class *class = look_up(loader, name);
    pthread_mutex_unlock(&lock);
    return class;
}
