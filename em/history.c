#include "em/history.h"

#include <stdarg.h>

struct history *emi_history(struct method *method)
{
    if (method->history)
        return method->history;
    struct history *history = emi_arena_take(&method->loader->arena, sizeof *history);
    if (!history)
        return NULL;
    history->method = method;
    history->installed = method->phase == METHOD_RUNNING ? level_bit(method->level) : 0;
    history->highest = method->level;
    list_init(&history->request.in_queue);
    list_init(&history->dependencies);
    list_init(&history->in_eager);
    method->history = history;
    return history;
}

void emi_history_restart(const struct method *method)
{
    struct history *history = method->history;
    if (!history)
        return;
    emi_history_free(method);
    history->cause = NULL;
    history->installed = level_bit(method->level);
    history->highest = method->level;
}

void emi_history_free(const struct method *method)
{
    if (method->history)
        emi_free_text(&method->loader->store->live, method->history->cause);
}

void emi_history_set_cause(struct history *history, const char *format, ...)
{
    char text[EM_MESSAGE_SIZE * 3 / 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    emi_history_free(history->method);
    history->cause = emi_copy_text(&history->method->loader->store->live, text);
}

void emi_history_event(const struct history *history, uint32_t level, em_event *event)
{
    const struct method *method = history->method;
    event->step = level == NO_LEVEL ? NULL : emi_step_at(method, level)->name;
    event->loader = method->loader->serial;
    emi_event_add(method_manager(method), event, &history->info);
}

const struct step_config *emi_step_at(const struct method *method, uint32_t level)
{
    const em_config *config = method_manager(method)->config;
    return &config->steps[config->chains[method->chain].first_step + level];
}

uint32_t emi_last_level(const struct method *method)
{
    return method_manager(method)->config->chains[method->chain].step_count - 1;
}

uint32_t emi_level_of(const struct method *method, const em_collector *collector)
{
    const struct step_config *step =
        &method_manager(method)->config->steps[collector->config->step];
    return step->chain == method->chain ? step->level : NO_LEVEL;
}

uint32_t emi_next_level(const struct method *method, uint32_t level)
{
    const uint64_t refused = method->history ? method->history->refused : 0;
    while (level < emi_last_level(method)) {
        if (!(refused & level_bit(++level)))
            return level;
    }
    return NO_LEVEL;
}
