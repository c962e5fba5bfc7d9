#include "reports/aside.h"

#include "port/error.h"
#include "port/file.h"
#include "port/number.h"

#include <em/file.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEPT = 8
};

static struct target_path path_of(const struct target *target, uint64_t date)
{
    char suffix[SUFFIX_SIZE];
    snprintf(suffix, sizeof suffix, EM_UNFINISHED ".%" PRIu64, date);
    return emi_target_path(target, suffix);
}

struct survey {
    const struct target *target;
    uint32_t count;
    uint64_t shortest; /* these two of one run */
    uint64_t date;
};

/* A date has 19 digits, so no NAME.unfinished.2 of the user's is taken for one. */
static void survey_file(void *context, const char *path)
{
    struct survey *survey = context;
    const char *dot = strrchr(path, '.');
    const uint64_t date = dot ? strtoull(dot + 1, NULL, 10) : 0;
    if (date < SECOND * SECOND || strcmp(path, path_of(survey->target, date).text) != 0)
        return;
    const uint64_t length = subtract_capped(emi_file_date(path), date);
    if (survey->count++ == 0 || length < survey->shortest)
        *survey = (struct survey){survey->target, survey->count, length, date};
}

em_status emi_set_aside(const struct target *target, uint64_t date, em_error *error)
{
    TRY(emi_file_rename(emi_target_path(target, EM_UNFINISHED).text, path_of(target, date).text,
                        error));
    struct survey survey = {target};
    emi_target_visit_folder(target, survey_file, &survey);
    if (survey.count > MOST_KEPT)
        emi_forget_aside(target, survey.date);
    return EM_OK;
}

void emi_forget_aside(const struct target *target, uint64_t date)
{
    remove(path_of(target, date).text);
}
