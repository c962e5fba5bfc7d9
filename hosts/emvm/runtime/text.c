#include "hosts/emvm/runtime/text.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/table.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/java.h"

enum {
    BYTE_ARRAY = 8,
    REPLACEMENT = 0xFFFD
};

static uint32_t bytes_offset;
static uint32_t coder_offset;

#define BYTES(string) FIELD(string, bytes_offset, struct object *)
#define IS_UTF16(string) FIELD(string, coder_offset, uint8_t)

void text_start(void)
{
    bytes_offset = boot_field(vm.string_class, "value")->offset;
    coder_offset = boot_field(vm.string_class, "coder")->offset;
}

static uint32_t next_code_point(const uint8_t **text)
{
    const uint32_t first = *(*text)++;
    if (first < 0x80)
        return first;
    if (first < 0xC0 || first > 0xF4)
        return REPLACEMENT;
    int more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    uint32_t point = first & (0x3FU >> more);
    for (; more > 0 && (**text & 0xC0) == 0x80; more--)
        point = point << 6 | (*(*text)++ & 0x3FU);
    return more ? REPLACEMENT : point;
}

static size_t decode(const char *text, uint16_t *units)
{
    size_t count = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        uint32_t point = next_code_point(&at);
        if (point > UINT16_MAX) {
            units[count++] = (uint16_t)(0xD800 + ((point - 0x10000) >> 10));
            point = 0xDC00 + (point & 0x3FF);
        }
        units[count++] = (uint16_t)point;
    }
    return count;
}

struct object *string_from_units(struct thread *thread, const uint16_t *units, size_t count)
{
    bool is_utf16 = false;
    for (size_t i = 0; i < count; i++)
        is_utf16 |= units[i] > UINT8_MAX;
    struct object *bytes =
        new_array(thread, vm.primitive_arrays[BYTE_ARRAY], (int32_t)(count << is_utf16));
    struct object *string = bytes ? new_object(thread, vm.string_class) : NULL;
    if (string) {
        for (size_t i = 0; i < count && !is_utf16; i++)
            ELEMENTS(bytes, uint8_t)[i] = (uint8_t)units[i];
        if (is_utf16)
            memcpy(ELEMENTS(bytes, uint16_t), units, count * sizeof *units);
        BYTES(string) = bytes;
        IS_UTF16(string) = is_utf16;
    }
    return string;
}

struct object *string_new(struct thread *thread, const char *text)
{
    uint16_t *units = allocate(strlen(text) * sizeof *units);
    struct object *string = string_from_units(thread, units, decode(text, units));
    free(units);
    return string;
}

struct object *string_constant(struct thread *thread, const char *text)
{
    struct object *string = string_new(thread, text);
    return string ? string_intern(string) : NULL;
}

int32_t string_length(struct object *string)
{
    return BYTES(string)->length >> IS_UTF16(string);
}

uint16_t string_at(struct object *string, int32_t index)
{
    struct object *bytes = BYTES(string);
    return IS_UTF16(string) ? ELEMENTS(bytes, uint16_t)[index] : ELEMENTS(bytes, uint8_t)[index];
}

char *string_encode(struct object *string, int32_t start, int32_t count, char *text)
{
    char *out = text;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t unit = string_at(string, start + i);
        if (unit && unit < 0x80) {
            *out++ = (char)unit;
            continue;
        }
        if (unit >= 0x800)
            *out++ = (char)(0xE0 | unit >> 12);
        *out++ = (char)((unit >= 0x800 ? 0x80 : 0xC0) | (unit >> 6 & 0x3F));
        *out++ = (char)(0x80 | (unit & 0x3F));
    }
    *out = '\0';
    return text;
}

char *string_text(struct object *string)
{
    const int32_t length = string_length(string);
    return string_encode(string, 0, length, or_die(malloc(3 * (size_t)length + 1)));
}

static char *replace(char *text, char from, char to)
{
    for (char *at = strchr(text, from); at; at = strchr(at, from))
        *at = to;
    return text;
}

char *dotted_name(const char *class_name)
{
    return replace(or_die(strdup(class_name)), '/', '.');
}

char *string_to_class_name(struct object *string)
{
    return replace(string_text(string), '.', '/');
}

struct object *string_from_class_name(struct thread *thread, const char *name)
{
    char *dotted = dotted_name(name);
    struct object *string = string_new(thread, dotted);
    free(dotted);
    return string;
}

struct object *string_array(struct thread *thread, const char *const *texts, size_t count)
{
    struct object *array = new_array(thread, class_array_of(vm.string_class), (int32_t)count);
    for (size_t i = 0; array && i < count; i++) {
        struct object *string = string_new(thread, texts[i]);
        if (!string)
            return NULL;
        ELEMENTS(array, struct object *)[i] = string;
    }
    return array;
}

struct interned {
    weak_pointer string;
    uint32_t hash;
    struct interned *next;
};

static struct {
    pthread_mutex_t lock;
    struct interned **buckets;
    uint32_t size;
    uint32_t count;
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void insert(struct interned *entry)
{
    struct interned **bucket = &table.buckets[entry->hash % table.size];
    entry->next = *bucket;
    *bucket = entry;
    table.count++;
}

/* Drops the strings that have died, and leaves room for as many again as there are. */
static void rebuild_table(void)
{
    struct interned *live = NULL;
    uint32_t live_count = 0;
    for (uint32_t i = 0; i < table.size; i++) {
        for (struct interned *entry = table.buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            if (weak_has_died(&entry->string)) {
                weak_clear(&entry->string);
                free(entry);
            } else {
                entry->next = live;
                live = entry;
                live_count++;
            }
        }
    }
    free(table.buckets);
    table.size = 2 * live_count + 1021;
    table.count = 0;
    table.buckets = allocate(table.size * sizeof(struct interned *));
    for (struct interned *next = NULL; live; live = next) {
        next = live->next;
        insert(live);
    }
}

static bool are_equal(struct object *one, struct object *other)
{
    return IS_UTF16(one) == IS_UTF16(other) && BYTES(one)->length == BYTES(other)->length &&
           memcmp(BYTES(one) + 1, BYTES(other) + 1, (size_t)BYTES(one)->length) == 0;
}

static struct object *find_interned(struct object *string, uint32_t hash)
{
    for (struct interned *entry = table.buckets[hash % table.size]; entry; entry = entry->next) {
        struct object *other = entry->hash == hash ? weak_get(&entry->string) : NULL;
        if (other && are_equal(string, other))
            return other;
    }
    return NULL;
}

struct object *string_intern(struct object *string)
{
    const uint32_t hash = hash_bytes(BYTES(string) + 1, (size_t)BYTES(string)->length);
    pthread_mutex_lock(&table.lock);
    if (table.count == table.size)
        rebuild_table();
    struct object *first = find_interned(string, hash);
    if (!first) {
        struct interned *entry = allocate(sizeof *entry);
        weak_set(&entry->string, string);
        entry->hash = hash;
        insert(entry);
    }
    pthread_mutex_unlock(&table.lock);
    return first ? first : string;
}
