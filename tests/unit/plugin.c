/* A step in a library of its own. It shows what it does in the name of the host's one method. */
#include "tests/unit/mock.h"

static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    struct mock_method *method = context;
    (void)code, (void)error;
    snprintf(method->name, sizeof method->name, "compiled by %s", job->step);
    return EM_OK;
}

static void close_step(void *context)
{
    struct mock_method *method = context;
    snprintf(method->name, sizeof method->name, "closed");
}

em_status em_plugin_open(em_manager *em, void *host_context, const char *name, em_step *step,
                         em_error *error)
{
    (void)em, (void)name, (void)error;
    step->context = host_context;
    step->compile = compile;
    step->close = close_step;
    return EM_OK;
}
