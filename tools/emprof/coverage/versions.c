#include "tools/emprof/coverage/versions.h"

#include "hosts/classfile/graph.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/coverage/folders.h"

#include <stdlib.h>
#include <string.h>

char *full_name(const struct cf_class *cls, const struct cf_member *method)
{
    return formatted("%s.%s%s", cls->name, method->name, method->descriptor);
}

method_ref find_record(const struct profile *profile, const char *name, const struct cf_class *cls,
                       const struct cf_member *method)
{
    const uint32_t checksum = cf_checksum(cls, &method->code);
    method_ref record = NULL;
    size_t place = 0;
    while ((record = em_snapshot_find(profile->snapshot, name, place++)) &&
           record->checksum != checksum)
        continue;
    return record;
}

/* By class, and then by method: how often it was loaded, in any version. */
static json_t *index_loads(const struct profile *profile)
{
    json_t *classes = require_memory(json_object());
    method_ref record = NULL;
    for (size_t i = 0; (record = em_snapshot_method(profile->snapshot, i)); i++) {
        char *owner = formatted("%.*s", (int)split_name(record->name).class_name, record->name);
        if (!json_object_get(classes, owner))
            set_member(classes, owner, json_object());
        json_t *loads = json_object_get(classes, owner);
        const json_int_t earlier = json_integer_value(json_object_get(loads, record->name));
        set_member(loads, record->name, json_count(add_counts((uint64_t)earlier, record->copies)));
        free(owner);
    }
    return classes;
}

/* The classes of one name. */
struct rivals {
    const struct profile *profile;
    struct class_file *first;
    struct class_file *end;
    json_t *loads;   /* NULL if none ran */
    json_t *claimed; /* the records that are of a class which counts */
};

/* How many methods show that this class is not one that ran. The agent lists all the methods of a
 * class that loads; and one that came with every load must be in any version that ran. */
static size_t count_misfits(const struct rivals *rivals, const struct cf_class *cls)
{
    json_t *unseen = require_memory(json_copy(rivals->loads));
    const bool lists_all = profile_is_of_agent(rivals->profile);
    size_t misfits = 0;
    for (uint32_t i = 0; i < cls->method_count; i++) {
        char *name = full_name(cls, &cls->methods[i]);
        const bool is_listed = json_object_del(unseen, name) == 0;
        misfits += cls->methods[i].code.bytes && (is_listed || lists_all) &&
                   !find_record(rivals->profile, name, cls, &cls->methods[i]);
        free(name);
    }
    json_int_t most = 0;
    const char *name = NULL;
    json_t *loads = NULL;
    json_object_foreach(rivals->loads, name, loads) most =
        json_integer_value(loads) > most ? json_integer_value(loads) : most;
    json_object_foreach(unseen, name, loads) misfits += json_integer_value(loads) == most;
    json_decref(unseen);
    return misfits;
}

/* Returns whether the class has a record that no earlier one had. */
static bool claim(struct rivals *rivals, const struct cf_class *cls)
{
    const size_t before = json_object_size(rivals->claimed);
    for (const struct cf_member *method = cls->methods; method < cls->methods + cls->method_count;
         method++) {
        char *name = full_name(cls, method);
        char *key = formatted("%s %x", name, cf_checksum(cls, &method->code));
        if (method->code.bytes && find_record(rivals->profile, name, cls, method))
            set_member(rivals->claimed, key, json_true());
        free(key);
        free(name);
    }
    return json_object_size(rivals->claimed) > before;
}

static bool has_unclaimed(const struct rivals *rivals)
{
    size_t records = 0;
    const char *name = NULL;
    json_t *loads = NULL;
    json_object_foreach(rivals->loads, name, loads)
    {
        for (size_t i = 0; em_snapshot_find(rivals->profile->snapshot, name, i); i++)
            records++;
    }
    return records > json_object_size(rivals->claimed);
}

/* For a class that is not needed to explain the profile. */
static enum standing judge_other(const struct rivals *rivals, const struct class_file *file)
{
    char *module = module_of(file->root);
    bool is_own = module != NULL;
    bool is_spare = file->is_for_later_jdk;
    for (const struct class_file *other = rivals->first; other < rivals->end; other++) {
        if (other->standing < RAN)
            continue;
        char *others = module ? module_of(other->root) : NULL;
        is_own &= !others || strcmp(module, others) != 0;
        free(others);
        is_spare |= (other->is_for_later_jdk && other->origin == file->origin) ||
                    (other->cls.size == file->cls.size &&
                     memcmp(other->cls.bytes, file->cls.bytes, file->cls.size) == 0);
    }
    free(module);
    if (is_spare)
        return SPARE;
    if (rivals->loads && count_misfits(rivals, &file->cls) == 0)
        return is_own ? RAN : SPARE;
    return has_unclaimed(rivals) ? STALE : is_own ? UNRUN : SHADOWED;
}

static void judge(struct rivals *rivals)
{
    struct class_file *nearest = rivals->first;
    size_t fewest = SIZE_MAX;
    for (struct class_file *file = rivals->first; rivals->loads && file < rivals->end; file++) {
        const size_t misfits = count_misfits(rivals, &file->cls);
        if (misfits == 0 && claim(rivals, &file->cls))
            file->standing = RAN;
        nearest = misfits < fewest ? file : nearest;
        fewest = misfits < fewest ? misfits : fewest;
    }
    nearest->standing = !rivals->loads ? UNRUN : fewest > 0 ? STALE : RAN;
    bool has_one = false;
    for (struct class_file *file = rivals->first; file < rivals->end; file++) {
        if (file->standing == SPARE && nearest->standing != STALE)
            file->standing = judge_other(rivals, file);
        file->is_twin = has_one;
        has_one |= file->standing >= RAN;
    }
}

static int compare_classes(const void *left_place, const void *right_place)
{
    const struct class_file *left = left_place;
    const struct class_file *right = right_place;
    int order = strcmp(left->cls.name, right->cls.name);
    order = order ? order : COMPARE(left->is_for_later_jdk, right->is_for_later_jdk);
    order = order ? order : COMPARE(left->origin, right->origin);
    return order ? order : strcmp(left->path, right->path);
}

void match_versions(struct classes *classes, const struct profile *profile)
{
    if (classes->count == 0)
        return;
    qsort(classes->items, classes->count, sizeof *classes->items, compare_classes);
    json_t *loads = index_loads(profile);
    const struct class_file *last = classes->items + classes->count - 1;
    for (struct class_file *first = classes->items, *end = first; first <= last; first = end) {
        while (end <= last && strcmp(end->cls.name, first->cls.name) == 0)
            end++;
        struct rivals rivals = {profile, first, end, json_object_get(loads, first->cls.name),
                                require_memory(json_object())};
        judge(&rivals);
        json_decref(rivals.claimed);
    }
    json_decref(loads);
}
