/* The input's last line is replaced with a true proof, or few inputs would get past the reader to
 * the merge, the reports and the writer. Each line that the fast path takes must give the record
 * that Jansson gives, and the lazy reader must find every method that the full one does. */
#include "reports/decode.h"
#include "reports/format.h"
#include "reports/hash.h"
#include "reports/saved.h"
#include "reports/scan.h"

#include <em/em.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool are_same(const struct shape *shape, const void *a, const void *b);

static bool have_same(const struct field *field, const void *a, const void *b)
{
    if (!field_is_list(field) && !field_is_text(field))
        return emi_field_number(field, a) == emi_field_number(field, b);
    const char *left = emi_field_pointer(field, a);
    const char *right = emi_field_pointer(field, b);
    if (field_is_text(field))
        return left && right ? strcmp(left, right) == 0 : left == right;
    const size_t size = field->items->size;
    bool same = emi_field_length(field, a) == emi_field_length(field, b);
    for (size_t i = 0; same && i < emi_field_length(field, a); i++)
        same = are_same(field->items, left + i * size, right + i * size);
    return same;
}

static bool are_same(const struct shape *shape, const void *a, const void *b)
{
    bool same = true;
    for (size_t i = 0; same && i < shape->field_count; i++)
        same = have_same(&shape->fields[i], a, b);
    return same;
}

static void compare_parsers(const char *line, size_t length)
{
    struct heap heap;
    emi_heap_init(&heap, NULL, NULL);
    struct arena scratch = {.heap = &heap};
    em_method_record scanned = {0};
    em_method_record decoded = {0};
    if (emi_scan(&emi_method_shape, line, length, &scanned, &scratch) == EM_OK) {
        json_t *object = json_loadb(line, length, 0, NULL);
        if (emi_decode(&emi_method_shape, object, &decoded, &scratch, NULL) != EM_OK ||
            !are_same(&emi_method_shape, &scanned, &decoded))
            abort();
        json_decref(object);
    }
    emi_arena_free(&scratch);
}

static void write_proven(FILE *file, const char *text, size_t size)
{
    uint64_t hash = HASH_START;
    size_t lines = 0;
    for (const char *end = NULL; (end = memchr(text, '\n', size)) && end + 1 < text + size;
         lines++) {
        const size_t length = (size_t)(end - text);
        compare_parsers(text, length);
        hash = hash_more(hash, text, length);
        fwrite(text, 1, length + 1, file);
        size -= length + 1;
        text = end + 1;
    }
    fprintf(file, "{\"end\":%zu,\"fnv1a\":\"" PROOF_FORMAT "\"}\n", lines, hash);
}

static void use(const em_snapshot *snapshot)
{
    em_snapshot *sum = NULL;
    em_snapshot *again = NULL;
    em_snapshot_create(NULL, &sum, NULL);
    em_snapshot_merge(sum, snapshot, 1, NULL);
    em_snapshot_merge(sum, snapshot, 2.5, NULL);
    FILE *out = fopen("/dev/null", "w");
    for (em_report_kind kind = EM_REPORT_TOP; kind <= EM_REPORT_COMPILES; kind++) {
        em_report(snapshot, kind,
                  &(em_report_options){.size = sizeof(em_report_options), .width = 60}, out, NULL);
        em_report(sum, kind, NULL, out, NULL);
    }
    fclose(out);
    if (em_snapshot_write(sum, "merged.emprof", NULL) != EM_OK ||
        em_snapshot_read("merged.emprof", NULL, &again, NULL) != EM_OK)
        abort();
    em_snapshot_free(again);
    em_snapshot_free(sum);
}

/* Only a method with counts must have a record. */
static bool is_found(struct saved *saved, const char *name, uint32_t checksum)
{
    const struct saved_key key = {(const char *const[]){name, NULL}, checksum};
    struct saved_run run;
    const em_method_record *record = NULL;
    const bool has_run = emi_saved_run(saved, key, &run, NULL) == EM_OK;
    const bool has_record = emi_saved_record(saved, key, &record, NULL) == EM_OK;
    return has_run && (has_record || !(run.has_block_counts || run.has_edge_counts));
}

/* It also opens files that the full reader refuses, so names come from the text too. */
static void read_lazily(const char *path, const em_snapshot *whole, const char *text, size_t size)
{
    static const char start[] = "{\"method\":\"";
    struct saved *saved = NULL;
    if (emi_saved_open(path, NULL, &saved, NULL) != EM_OK && whole)
        abort();
    for (size_t i = 0; whole && em_snapshot_method(whole, i); i++) {
        const em_method_record *method = em_snapshot_method(whole, i);
        if (!is_found(saved, method->name, method->checksum))
            abort();
    }
    const char *end = text + size;
    while (saved && (text = memmem(text, (size_t)(end - text), start, strlen(start)))) {
        text += strlen(start);
        char *name = strndup(text, (size_t)(end - text));
        name[strcspn(name, "\"")] = '\0';
        is_found(saved, name, 0);
        is_found(saved, name, 7);
        free(name);
    }
    emi_saved_close(saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fdopen(memfd_create("profile", 0), "w");
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    if (size > 0 && data[size - 1] == '\n')
        write_proven(file, (const char *)data, size);
    else
        fwrite(data, 1, size, file);
    fflush(file);
    em_snapshot *snapshot = NULL;
    if (em_snapshot_read(path, NULL, &snapshot, NULL) == EM_OK)
        use(snapshot);
    read_lazily(path, snapshot, (const char *)data, size);
    em_snapshot_free(snapshot);
    fclose(file);
    return 0;
}
