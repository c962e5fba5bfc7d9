/* The VM starts. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/tiers/binding/binding.h"
#include "hosts/emvm/tiers/code.h"
#include "hosts/emvm/tiers/quick/quick.h"

/* The optimiser is a plug-in, which the configuration names and the EM loads at its first job. */
void binding_start(void)
{
    const em_config_source source = {.size = sizeof source,
                                     .name = options_configuration(),
                                     .overrides = options.overrides.items,
                                     .override_count = options.overrides.count};
    char *program = options_program();
    const em_host host = binding_host(program);
    em_config *config = NULL;
    bool names_code = false;
    em_error error;
    if (em_config_load(&source, &config, &error) != EM_OK ||
        em_create(&host, config, &vm.em, &error) != EM_OK ||
        em_step_register(vm.em, "interpreter", &interpreter_step, &error) != EM_OK ||
        em_step_register(vm.em, "quick", &quick_step, &error) != EM_OK ||
        options_read_switch(vm.em, "emvm.perfMap", &names_code, &error) != EM_OK ||
        em_start(vm.em, &error) != EM_OK)
        fatal("%s", error.message);
    free(program);
    if (names_code)
        code_open_perf_map();
}
