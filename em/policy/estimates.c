#include "em/policy/estimates.h"

#include "em/policy/costs.h"
#include "em/policy/price.h"
#include "em/policy/speeds.h"
#include "reports/snapshot.h"

#include <string.h>

static const char *const step_sum_names[STEP_SUMS] = {
    "compiles", "bytes",    "bytes_squared", "compile_ns", "byte_ns",
    "loads",    "load_ns",  "counts",        "counted_ns", "compared_ns",
    "first_ns", "after_ns", "before_ns",     "gains",      "gain_thousandths"};

static const char *const run_sum_names[RUN_SUMS] = {"switches", "slowings"};

struct figure_name {
    char text[128];
};

/* `step` is NULL for a sum of the whole run. */
static struct figure_name name_of(const char *step, uint32_t sum)
{
    struct figure_name name;
    snprintf(name.text, sizeof name.text, "learned.%s%s%s", step ? step : "", step ? "." : "",
             (step ? step_sum_names : run_sum_names)[sum]);
    return name;
}

static void read_sums(const em_snapshot *saved, const char *step, double *sums)
{
    for (uint32_t sum = 0; sum < (step ? (uint32_t)STEP_SUMS : RUN_SUMS); sum++)
        sums[sum] = (double)emi_snapshot_figure(saved, name_of(step, sum).text);
}

static em_status write_sums(em_snapshot *snapshot, const char *step, const double *sums,
                            em_error *error)
{
    em_status status = EM_OK;
    for (uint32_t sum = 0; status == EM_OK && sum < (step ? (uint32_t)STEP_SUMS : RUN_SUMS);
         sum++) {
        const uint64_t value = (uint64_t)within(sums[sum] + 0.5, 0, 9e18);
        if (value)
            status = em_snapshot_add_stat(snapshot, name_of(step, sum).text, value, error);
    }
    return status;
}

static size_t bytes_for(const em_config *config)
{
    return sizeof(struct estimates) + config->step_count * sizeof(struct step_estimate);
}

struct estimates *emi_estimates_create(const em_config *config, const em_snapshot *saved,
                                       struct heap *heap)
{
    struct estimates *estimates = emi_allocate(heap, bytes_for(config));
    if (!estimates)
        return NULL;
    estimates->config = config;
    if (!saved)
        return estimates;
    read_sums(saved, NULL, estimates->sums);
    for (uint32_t i = 0; i < config->step_count; i++) {
        if (config->steps[i].original != i)
            continue;
        read_sums(saved, config->steps[i].name, estimates->steps[i].sums);
        emi_costs_inherit(&estimates->steps[i]);
        emi_speeds_inherit(estimates, &estimates->steps[i]);
    }
    return estimates;
}

void emi_estimates_free(struct estimates *estimates, struct heap *heap)
{
    if (estimates)
        emi_free(heap, estimates, bytes_for(estimates->config));
}

em_status emi_estimates_save(const struct estimates *estimates, em_snapshot *snapshot,
                             em_error *error)
{
    double sums[STEP_SUMS];
    em_status status = write_sums(snapshot, NULL, estimates->sums, error);
    for (uint32_t i = 0; status == EM_OK && i < estimates->config->step_count; i++) {
        const struct step_config *step = &estimates->config->steps[i];
        memcpy(sums, estimates->steps[i].sums, sizeof sums);
        if (step->original != i)
            continue;
        emi_costs_find_load(estimates, step, sums);
        emi_speeds_find_gain(estimates, step, sums);
        status = write_sums(snapshot, step->name, sums, error);
    }
    /* Steps for which the profile has no room start afresh. */
    return status == EM_ERROR_LIMIT ? EM_OK : status;
}

void emi_estimates_add_compile(struct estimates *estimates, const struct step_config *step,
                               struct compile_cost cost)
{
    emi_price_add_compile(estimates, cost);
    emi_costs_add_compile(estimates, step, cost);
}

void emi_estimates_add_time(struct estimates *estimates, double time)
{
    estimates->run_time += time;
    emi_price_earn(estimates, time);
}
