#include "tools/emprof/profile/outcomes.h"

#include "tools/emprof/base/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_compile(const em_event *event)
{
    return event->step && (event->kind == EM_EVENT_COMPILED || event->duration > 0);
}

const em_event **find_promotions(const em_snapshot *snapshot)
{
    size_t count = 0;
    while (em_snapshot_event(snapshot, count))
        count++;
    const em_event **promotions = allocate(count, sizeof(void *));
    json_t *waiting = require_memory(json_object()); /* a promotion's index, by its method */
    for (size_t i = 0; i < count; i++) {
        const em_event *event = em_snapshot_event(snapshot, i);
        if (!event->method || event->kind == EM_EVENT_QUEUED)
            continue;
        char *key = formatted("%s %s", grouped(event->loader).text, event->method);
        const json_t *index = json_object_get(waiting, key);
        const em_event *last =
            index ? em_snapshot_event(snapshot, (size_t)json_integer_value(index)) : NULL;
        if (last && event->kind == EM_EVENT_COMPILED && event->step &&
            strcmp(last->step, event->step) == 0)
            promotions[i] = last;
        if (event->expected_cost && event->step)
            set_member(waiting, key, json_count(i));
        else
            json_object_del(waiting, key);
        free(key);
    }
    json_decref(waiting);
    return promotions;
}

static uint64_t time_in_step(const em_snapshot *snapshot, const char *name, const char *step)
{
    uint64_t time = 0;
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_find(snapshot, name, i)); i++) {
        for (uint32_t j = 0; j < method->time_count; j++) {
            if (strcmp(method->times[j].name, step) == 0)
                time = add_counts(time, method->times[j].count);
        }
    }
    return time;
}

char *forecast_story(const em_snapshot *snapshot, const em_event *promotion,
                     const em_event *compile)
{
    const uint64_t ran = time_in_step(snapshot, compile->method, compile->step);
    return formatted("expected %s to cost %s and save %s. It cost %s%s%s.", compile->step,
                     duration(promotion->expected_cost).text,
                     duration(promotion->expected_saving).text, duration(compile->duration).text,
                     ran ? ", and the method ran in that step's code for "
                         : ", and no time was measured in that step's code",
                     ran ? duration(ran).text : "");
}

static struct step_total *step_named(struct step_totals *steps, json_t *numbers, const char *name)
{
    const json_t *number = json_object_get(numbers, name);
    const size_t index = number ? (size_t)json_integer_value(number) : steps->count;
    if (index == steps->count) {
        set_member(numbers, name, json_count(index));
        steps->items = make_room(steps->items, index, sizeof *steps->items);
        steps->items[steps->count++] = (struct step_total){.name = name};
    }
    return &steps->items[index];
}

static void add_compile(struct step_total *step, const em_event *compile, const em_event *promotion)
{
    step->compiles++;
    step->compile_time = add_counts(step->compile_time, compile->duration);
    if (!promotion)
        return;
    step->forecasts++;
    step->expected_cost = add_counts(step->expected_cost, promotion->expected_cost);
    step->expected_saving = add_counts(step->expected_saving, promotion->expected_saving);
    step->cost = add_counts(step->cost, compile->duration);
}

static int compare_steps(const void *left_place, const void *right_place)
{
    const struct step_total *left = left_place;
    const struct step_total *right = right_place;
    return left->time != right->time ? COMPARE(right->time, left->time)
                                     : strcmp(left->name, right->name);
}

struct step_totals add_up_steps(const em_snapshot *snapshot)
{
    struct step_totals steps = {0};
    json_t *numbers = require_memory(json_object());
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(snapshot, i)); i++) {
        for (uint32_t j = 0; j < method->time_count; j++) {
            struct step_total *step = step_named(&steps, numbers, method->times[j].name);
            step->time = add_counts(step->time, method->times[j].count);
        }
    }
    const em_event **promotions = find_promotions(snapshot);
    const em_event *event = NULL;
    for (size_t i = 0; (event = em_snapshot_event(snapshot, i)); i++) {
        if (is_compile(event))
            add_compile(step_named(&steps, numbers, event->step), event, promotions[i]);
    }
    free((void *)promotions);
    json_decref(numbers);
    if (steps.count > 0)
        qsort(steps.items, steps.count, sizeof *steps.items, compare_steps);
    return steps;
}

static uint64_t learned(const struct profile *profile, const char *step, const char *sum)
{
    char *name = formatted("learned.%s.%s", step, sum);
    const uint64_t value = profile_stat(profile, name);
    free(name);
    return value;
}

char *step_story(const struct profile *profile, const struct step_total *step)
{
    if (step->forecasts == 0)
        return NULL;
    const uint64_t gains = learned(profile, step->name, "gains");
    const uint64_t compared = learned(profile, step->name, "compared_ns");
    char speed[96] = "";
    if (gains)
        snprintf(speed, sizeof speed,
                 ", and the code measured %.1f times the speed of the step below",
                 (double)learned(profile, step->name, "gain_thousandths") / 1000 / (double)gains);
    else if (compared)
        snprintf(speed, sizeof speed, ", and the code measured %.1f times the first step's speed",
                 (double)learned(profile, step->name, "first_ns") / (double)compared);
    return formatted("expected %s compile%s by %s to cost %s and save %s. The cost was %s%s.",
                     grouped(step->forecasts).text, plural(step->forecasts), step->name,
                     duration(step->expected_cost).text, duration(step->expected_saving).text,
                     duration(step->cost).text, speed);
}
