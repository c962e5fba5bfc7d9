/* Logging through log4c. With no set-up, by the host or in the configuration, nothing is logged. */
#ifndef PORT_LOG_H
#define PORT_LOG_H

#include "port/error.h"

enum log_level {
    LOG_LEVEL_OFF,
    LOG_LEVEL_ERROR,
    LOG_LEVEL_WARN,
    LOG_LEVEL_INFO,
    LOG_LEVEL_DEBUG
};

/* A category, such as "em.profiler.EDGES". */
struct log {
    const struct __log4c_category *category; /* NOLINT(bugprone-reserved-identifier,cert-*) */
    enum log_level level;                    /* the most that would reach an appender */
};

/* Loads a log4c file, unless `file` is NULL, and sends "em" to standard error, unless `level` is
 * off. Like all of log4c, that holds for the whole process. */
em_status emi_log_configure(const char *file, enum log_level level, em_error *error);

/* The name of an appender in use whose type log4c does not know, or NULL. */
const char *emi_log_mute_appender(void);

/* The category prefix + name, with the level that it has at this moment. */
struct log emi_log_open(const char *prefix, const char *name);

/* Writes one line, escaped and bounded. Never call it under an EM lock: the appender may be the
 * host's. */
PRINTF_LIKE(3) void emi_log(const struct log *log, enum log_level level, const char *format, ...);

#endif
