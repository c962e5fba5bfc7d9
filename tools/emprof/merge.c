/* `merge` and `subtract`: sums and differences of profiles. One input is in memory at a time,
 * beside the result, and the output is written only after every input has been read. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/profile/profile.h"

#include <em/origin.h>
#include <inttypes.h>
#include <stdlib.h>

static double *parse_weights(const struct options *options)
{
    const size_t count = options->operand_count;
    double *weights = allocate(count, sizeof *weights);
    const char *rest = options->weights;
    for (size_t i = 0; i < count; i++) {
        weights[i] = 1;
        if (!options->weights)
            continue;
        rest = parse_amount(rest, &weights[i]);
        if (!rest || weights[i] <= 0 || *rest++ != (i + 1 < count ? ',' : '\0'))
            fail_usage("--weights takes %zu number%s above zero, one for each file, not '%s'",
                       count, plural(count), options->weights);
    }
    return weights;
}

/* Whether the sum has this method's name, but only with other code. */
static bool is_other_version(const em_snapshot *sum, method_ref method)
{
    method_ref known = NULL;
    size_t versions = 0;
    for (; (known = em_snapshot_find(sum, method->name, versions)); versions++) {
        if (known->checksum == method->checksum)
            return false;
    }
    return versions > 0;
}

/* That is right for two windows of time, and wrong for a profile and its copy. */
static void warn_of_same_process(const em_snapshot *sum, const em_snapshot *part, const char *path)
{
    const em_process *own = NULL;
    const em_process *known = NULL;
    for (size_t i = 0; (own = em_snapshot_process(part, i)); i++) {
        for (size_t j = 0; (known = em_snapshot_process(sum, j)); j++) {
            if (known->id == own->id && known->started == own->started) {
                note("warning: %s: process %" PRIu32
                     " is in an earlier file too, and is added again",
                     path, own->id);
                return;
            }
        }
    }
}

static void add_file(em_snapshot *sum, const char *path, double weight)
{
    em_snapshot *part = NULL;
    em_error error;
    require_ok(em_snapshot_read(path, NULL, &part, &error), &error);
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(part, i)); i++) {
        if (is_other_version(sum, method))
            note("warning: %s: the checksum of %s differs (%08" PRIx32 ", not %08" PRIx32
                 "); its counts are kept apart",
                 path, method->name, method->checksum,
                 em_snapshot_find(sum, method->name, 0)->checksum);
    }
    warn_of_same_process(sum, part, path);
    if (em_snapshot_merge(sum, part, weight, &error) != EM_OK)
        fail("%s: %s", path, error.message);
    em_snapshot_free(part);
}

int run_merge(const struct options *options)
{
    if (!options->output)
        fail_usage("merge needs -o OUT");
    double *weights = parse_weights(options);
    em_snapshot *sum = NULL;
    em_error error;
    require_ok(em_snapshot_create(NULL, &sum, &error), &error);
    for (size_t i = 0; i < options->operand_count; i++) {
        progress_show("Merging profiles", i, options->operand_count);
        add_file(sum, options->operands[i], weights[i]);
    }
    require_ok(em_snapshot_write(sum, options->output, &error), &error);
    progress_end();
    em_snapshot_free(sum);
    free(weights);
    return EXIT_SUCCESS;
}

int run_subtract(const struct options *options)
{
    if (!options->output)
        fail_usage("subtract needs -o OUT");
    em_snapshot *later = NULL;
    em_snapshot *earlier = NULL;
    em_error error;
    require_ok(em_snapshot_read(options->operands[0], NULL, &later, &error), &error);
    require_ok(em_snapshot_read(options->operands[1], NULL, &earlier, &error), &error);
    const em_status status = em_snapshot_subtract(later, earlier, &error);
    if (status == EM_ERROR_STALE)
        fail("%s is no earlier profile of the same run as %s: %s; give two of one run, the later "
             "one first",
             options->operands[1], options->operands[0], error.message);
    require_ok(status, &error);
    require_ok(em_snapshot_write(later, options->output, &error), &error);
    em_snapshot_free(earlier);
    em_snapshot_free(later);
    return EXIT_SUCCESS;
}
