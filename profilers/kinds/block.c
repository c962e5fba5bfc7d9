/* Block profiles: a counter for each of the compiler's blocks, and its listings. */
#include "port/error.h"
#include "profilers/kinds/kinds.h"
#include "profilers/profile.h"

#include <string.h>

struct listings {
    const char *schedule;
    const char *code;
};

static bool copy_listing(struct arena *arena, const char *text, const char **copy)
{
    *copy = text ? emi_arena_text(arena, text, strlen(text)) : NULL;
    return *copy || !text;
}

em_status em_profile_attach(em_profile *profile, const char *schedule, const char *code,
                            em_error *error)
{
    REQUIRE(profile && profile_kind(profile) == EM_COLLECTOR_BLOCK, error);
    struct stored_loader *loader = profile->method->loader;
    struct listings listings;
    mutex_lock(&loader->store->lock);
    const bool copied = copy_listing(&loader->arena, schedule, &listings.schedule) &&
                        copy_listing(&loader->arena, code, &listings.code);
    if (copied)
        *(struct listings *)profile_body(profile) = listings;
    mutex_unlock(&loader->store->lock);
    return copied ? EM_OK : FAIL_MEMORY(error);
}

/* Its own counts take the place of any that were derived from edges. */
static void read_blocks(const em_profile *newest, struct reading *reading)
{
    em_method_record *record = &reading->record;
    struct mutex *lock = &profile_collector(newest)->store->lock;
    const struct listings *listings = profile_body(newest);
    mutex_lock(lock);
    record->schedule = listings->schedule;
    record->code = listings->code;
    mutex_unlock(lock);
    em_key_count *blocks = reading_take(reading, newest->key_count, sizeof *blocks);
    if (!blocks)
        return;
    emi_profile_list(newest, blocks);
    record->blocks = blocks;
    record->block_count = newest->key_count;
}

const struct kind emi_block_kind = {.takes_keys = true,
                                    .has_counters = true,
                                    .fixed_bytes = sizeof(struct listings),
                                    .read = read_blocks};
