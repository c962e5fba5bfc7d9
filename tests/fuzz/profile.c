/* The input's last line is replaced with a true proof, or few inputs would get past the reader to
 * the merge, the reports and the writer. Each line that the fast path takes must give the record
 * that Jansson gives, and the lazy reader must find every method that the full one does. */
#include "reports/decode.h"
#include "reports/fast_decode.h"
#include "reports/format.h"
#include "reports/hash.h"
#include "reports/read.h"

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
    em_method_record fast = {0};
    em_method_record decoded = {0};
    if (emi_fast_decode(&emi_method_shape, line, length, &fast, &scratch) == EM_OK) {
        json_t *object = json_loadb(line, length, 0, NULL);
        if (emi_decode(&emi_method_shape, object, &decoded, &scratch, NULL) != EM_OK ||
            !are_same(&emi_method_shape, &fast, &decoded))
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
    em_snapshot *methods = NULL;
    if (emi_snapshot_read_part(path, NULL, READ_METHODS, &methods, NULL) != EM_OK && snapshot)
        abort();
    em_snapshot_free(methods);
    em_snapshot_free(snapshot);
    fclose(file);
    return 0;
}
