/* The input's last line is replaced with a true proof, or few inputs would get past the reader to
 * the merge, the reports and the writer. */
#include "reports/format.h"
#include "reports/hash.h"

#include <em/em.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void write_proven(FILE *file, const char *text, size_t size)
{
    uint64_t hash = HASH_START;
    size_t lines = 0;
    for (const char *end = NULL; (end = memchr(text, '\n', size)) && end + 1 < text + size;
         lines++) {
        const size_t length = (size_t)(end - text);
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
    em_snapshot_free(snapshot);
    fclose(file);
    return 0;
}
