#include "em/state/manager.h"

#include "em/state/sampling.h"

#include <em/report.h>
#include <stdarg.h>

uint64_t emi_now(const em_manager *em)
{
    return smaller(subtract_capped(host_clock(em), em->created_at), NEVER);
}

void emi_warn(const em_manager *em, const char *format, ...)
{
    char raw[EM_MESSAGE_SIZE];
    char message[EM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    em_printable(raw, message, sizeof message);
    emi_log(&em->log, LOG_LEVEL_WARN, "%s", message);
    if (em->store.host.warn)
        em->store.host.warn(em->store.host.context, message);
}

void emi_stats_refresh(em_manager *em)
{
    emi_sampling_take(em);
    const struct store *store = &em->store;
    em->stats[STAT_PROFILES_CREATED] = store->profiles_created;
    em->stats[STAT_PROFILES_LIVE] = store->profiles_created - store->profiles_purged;
    em->stats[STAT_PROFILES_PURGED] = store->profiles_purged;
    em->stats[STAT_LOADERS_LIVE] = store->loaders_added - store->loaders_purged;
    em->stats[STAT_LOADERS_UNLOADED] = store->loaders_purged;
    em->stats[STAT_BYTES_LIVE] = store->live.bytes;
    em->stats[STAT_BYTES_FIXED] = store->fixed.bytes;
    em->stats[STAT_QUEUE_LENGTH] = backlog(em);
    em->stats[STAT_EVENTS_LOST] = em->events.lost;
}
