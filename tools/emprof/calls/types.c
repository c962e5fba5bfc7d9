#include "tools/emprof/calls/types.h"

#include "tools/emprof/base/text.h"

#include <stdlib.h>
#include <string.h>

#define ROOT_CLASS "java/lang/Object"

/* A file may give its classes any ancestry, so walks up it stop here. */
enum {
    DEEPEST = 64
};

struct list {
    const void **items;
    size_t count;
};

struct type {
    char *name;
    bool is_known;
    struct list parents; /* the superclass first */
    struct list children;
    size_t visit; /* the last walk that came here */
};

/* A method, or a closure that stands for an interface's method. */
struct member {
    struct type *type;
    method_ref method;
    const em_call *closure;
};

struct types {
    const em_snapshot *snapshot;
    json_t *numbers; /* of types, by name */
    struct list all;
    json_t *selectors; /* by ".name(descriptor)": the numbers of its members */
    struct list members;
    size_t visit;
};

static void list_add(struct list *list, const void *item)
{
    list->items = make_room((void *)list->items, list->count, sizeof item);
    list->items[list->count++] = item;
}

static void *list_at(const struct list *list, size_t index)
{
    void *item = NULL;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an index implies an item. */
    memcpy((void *)&item, (const void *)&list->items[index], sizeof item);
    return item;
}

static struct type *type_named(struct types *types, const char *name, size_t length)
{
    char *copy = require_memory(strndup(name, length));
    const json_t *number = json_object_get(types->numbers, copy);
    if (number) {
        free(copy);
        return list_at(&types->all, (size_t)json_integer_value(number));
    }
    struct type *type = allocate(1, sizeof *type);
    type->name = copy;
    set_member(types->numbers, copy, json_count(types->all.count));
    list_add(&types->all, type);
    return type;
}

static struct type *type_of(struct types *types, const char *method)
{
    return type_named(types, method, split_name(method).class_name);
}

static const char *selector_of(const char *method)
{
    return method + split_name(method).class_name;
}

static void add_member(struct types *types, const char *name, method_ref method,
                       const em_call *closure)
{
    struct member *member = allocate(1, sizeof *member);
    *member = (struct member){type_of(types, name), method, closure};
    if (!json_object_get(types->selectors, selector_of(name)))
        set_member(types->selectors, selector_of(name), json_array());
    append(json_object_get(types->selectors, selector_of(name)), json_count(types->members.count));
    list_add(&types->members, member);
}

static void add_ancestry(struct types *types, method_ref method)
{
    struct type *type = type_of(types, method->name);
    if (type->is_known || !method->supertypes)
        return;
    type->is_known = true;
    for (const char *at = method->supertypes, *end = NULL; (end = strchr(at, ';')); at = end + 1) {
        struct type *parent = type_named(types, at, (size_t)(end - at));
        list_add(&type->parents, parent);
        list_add(&parent->children, type);
    }
}

static bool may_have_run(method_ref method)
{
    return method->calls > 0 || method->counts != EM_COUNTS_COMPLETE;
}

struct types *types_create(const em_snapshot *snapshot)
{
    struct types *types = allocate(1, sizeof *types);
    *types = (struct types){.snapshot = snapshot,
                            .numbers = require_memory(json_object()),
                            .selectors = require_memory(json_object())};
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(snapshot, i)); i++) {
        add_ancestry(types, method);
        if (!may_have_run(method))
            continue;
        add_member(types, method->name, method, NULL);
        for (uint32_t site = 0; site < method->call_site_count; site++) {
            const em_call *call = &method->call_sites[site];
            if (call->kind == EM_CALL_CLOSURE)
                add_member(types, call->through, NULL, call);
        }
    }
    return types;
}

void types_free(struct types *types)
{
    for (size_t i = 0; i < types->all.count; i++) {
        struct type *type = list_at(&types->all, i);
        free(type->name);
        free((void *)type->parents.items);
        free((void *)type->children.items);
        free(type);
    }
    for (size_t i = 0; i < types->members.count; i++)
        free(list_at(&types->members, i));
    free((void *)types->all.items);
    free((void *)types->members.items);
    json_decref(types->numbers);
    json_decref(types->selectors);
    free(types);
}

/* A type, and then all above it or all below it, the nearest first. */
static struct list walk(struct types *types, struct type *start, bool goes_up)
{
    struct list found = {0};
    start->visit = ++types->visit;
    list_add(&found, start);
    for (size_t i = 0; i < found.count && (!goes_up || i < DEEPEST); i++) {
        const struct type *type = list_at(&found, i);
        const struct list *next = goes_up ? &type->parents : &type->children;
        for (size_t j = 0; j < next->count; j++) {
            struct type *other = list_at(next, j);
            if (other->visit != types->visit)
                list_add(&found, other);
            other->visit = types->visit;
        }
    }
    return found;
}

static method_ref declared_in(const struct types *types, const struct type *type,
                              const char *selector)
{
    char *name = formatted("%s%s", type->name, selector);
    method_ref method = em_snapshot_find(types->snapshot, name, 0);
    free(name);
    return method;
}

/* A superclass's method comes before an interface's default, and a constructor is not inherited. */
static method_ref resolve(struct types *types, struct type *type, const char *selector)
{
    method_ref method = declared_in(types, type, selector);
    if (strncmp(selector, ".<", 2) == 0)
        return method;
    const struct type *above = type;
    for (size_t depth = 0; !method && above->parents.count > 0 && depth < DEEPEST; depth++) {
        above = list_at(&above->parents, 0);
        method = declared_in(types, above, selector);
    }
    if (method)
        return method;
    const struct list ancestors = walk(types, type, true);
    for (size_t i = 1; !method && i < ancestors.count; i++)
        method = declared_in(types, list_at(&ancestors, i), selector);
    free((void *)ancestors.items);
    return method;
}

/* Adds every version of the method that has this one's name. */
static void add_target(const struct types *types, struct targets *targets, method_ref named,
                       bool is_doubtful)
{
    method_ref method = NULL;
    for (size_t i = 0; named && (method = em_snapshot_find(types->snapshot, named->name, i)); i++) {
        if (!may_have_run(method))
            continue;
        targets->items = make_room(targets->items, targets->count, sizeof *targets->items);
        targets->items[targets->count++] = (struct target){method, is_doubtful};
    }
}

static bool is_of_jdk(const struct type *type)
{
    return strncmp(type->name, "java/", 5) == 0 || strncmp(type->name, "javax/", 6) == 0;
}

/* No type of the JDK extends one of the program, and a class that has code is known. */
static bool may_extend(const struct type *type, const struct type *base, em_call_kind kind)
{
    if (type->is_known || strcmp(type->name, ROOT_CLASS) == 0)
        return false;
    return is_of_jdk(type) ? is_of_jdk(base) && (kind == EM_CALL_INTERFACE || !base->is_known)
                           : kind == EM_CALL_INTERFACE;
}

enum kinship {
    UNRELATED,
    DOUBTFUL,
    BELOW
};

static enum kinship kinship_of(struct types *types, struct type *type, const struct type *base,
                               em_call_kind kind)
{
    enum kinship kinship = strcmp(base->name, ROOT_CLASS) == 0 ? BELOW : UNRELATED;
    const struct list ancestors = walk(types, type, true);
    for (size_t i = 0; kinship != BELOW && i < ancestors.count; i++) {
        const struct type *above = list_at(&ancestors, i);
        if (above == base)
            kinship = BELOW;
        else if (may_extend(above, base, kind))
            kinship = DOUBTFUL;
    }
    free((void *)ancestors.items);
    return kinship;
}

static void add_overriders(struct types *types, const em_call *call, struct targets *targets)
{
    struct type *base = type_of(types, call->callee);
    const char *selector = selector_of(call->callee);
    const json_t *numbers = json_object_get(types->selectors, selector);
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        const struct member *member =
            list_at(&types->members, (size_t)json_integer_value(json_array_get(numbers, i)));
        const enum kinship kinship = kinship_of(types, member->type, base, call->kind);
        if (kinship == UNRELATED || (member->closure && call->kind != EM_CALL_INTERFACE))
            continue;
        method_ref method = member->method;
        if (member->closure)
            method = resolve(types, type_of(types, member->closure->callee),
                             selector_of(member->closure->callee));
        targets->is_open |= !method;
        add_target(types, targets, method, kinship == DOUBTFUL);
    }
    /* A class can have an interface's method from a superclass that lacks the interface. */
    const struct list below =
        numbers && call->kind == EM_CALL_INTERFACE ? walk(types, base, false) : (struct list){0};
    for (size_t i = 1; i < below.count; i++)
        add_target(types, targets, resolve(types, list_at(&below, i), selector), false);
    free((void *)below.items);
    targets->is_open |= is_of_jdk(base) && !base->is_known;
}

static int compare_targets(const void *left_place, const void *right_place)
{
    const struct target *left = left_place;
    const struct target *right = right_place;
    int order = strcmp(left->method->name, right->method->name);
    order = order ? order : COMPARE(left->method->checksum, right->method->checksum);
    return order ? order : COMPARE(left->is_doubtful, right->is_doubtful);
}

struct targets types_targets(struct types *types, const em_call *call)
{
    struct targets targets = {0};
    add_target(types, &targets,
               resolve(types, type_of(types, call->callee), selector_of(call->callee)), false);
    if (call->kind == EM_CALL_VIRTUAL || call->kind == EM_CALL_INTERFACE)
        add_overriders(types, call, &targets);
    if (targets.count == 0)
        return targets;
    qsort(targets.items, targets.count, sizeof *targets.items, compare_targets);
    size_t kept = 1;
    for (size_t i = 1; i < targets.count; i++) {
        if (targets.items[i].method != targets.items[kept - 1].method)
            targets.items[kept++] = targets.items[i];
    }
    targets.count = kept;
    return targets;
}
