/* log4c creates categories without a lock and formats in shared buffers, so every call is made
 * under the runtime lock. log4c_init and log4c_fini are never called: the first would obey a stray
 * ./log4crc, and the second would free what the host or another EM still uses. */
#include "port/log.h"

#include "port/file.h"
#include "port/runtime.h"

#include <em/report.h>
#include <log4c.h>
#include <log4c/appender_type_mmap.h>
#include <log4c/appender_type_rollingfile.h>
#include <log4c/appender_type_stream.h>
#include <log4c/appender_type_stream2.h>
#include <log4c/appender_type_syslog.h>
#include <log4c/layout_type_basic.h>
#include <log4c/layout_type_basic_r.h>
#include <log4c/layout_type_dated.h>
#include <log4c/layout_type_dated_r.h>
#include <log4c/rollingpolicy_type_sizewin.h>
#include <stdarg.h>

/* log4c has these, but installs no header for them. */
extern const log4c_layout_type_t log4c_layout_type_dated_local;
extern const log4c_layout_type_t log4c_layout_type_dated_local_r;

enum {
    /* log4c cuts a line at 511 bytes, with its prefix, and loses the newline. */
    LONGEST_LINE = 380,
    MOST_CATEGORIES = 1024
};

static const int priorities[] = {
    [LOG_LEVEL_ERROR] = LOG4C_PRIORITY_ERROR,
    [LOG_LEVEL_WARN] = LOG4C_PRIORITY_WARN,
    [LOG_LEVEL_INFO] = LOG4C_PRIORITY_INFO,
    [LOG_LEVEL_DEBUG] = LOG4C_PRIORITY_DEBUG,
};

/* What log4c_init would register, so that a file can name it. */
static void register_types(void)
{
    log4c_layout_type_set(&log4c_layout_type_basic);
    log4c_layout_type_set(&log4c_layout_type_basic_r);
    log4c_layout_type_set(&log4c_layout_type_dated);
    log4c_layout_type_set(&log4c_layout_type_dated_r);
    log4c_layout_type_set(&log4c_layout_type_dated_local);
    log4c_layout_type_set(&log4c_layout_type_dated_local_r);
    log4c_rollingpolicy_type_set(&log4c_rollingpolicy_type_sizewin);
    log4c_appender_type_set(&log4c_appender_type_mmap);
    log4c_appender_type_set(&log4c_appender_type_rollingfile);
    log4c_appender_type_set(&log4c_appender_type_stream);
    log4c_appender_type_set(&log4c_appender_type_stream2);
    log4c_appender_type_set(&log4c_appender_type_syslog);
}

static void log_to_standard_error(enum log_level level)
{
    log4c_layout_t *layout = log4c_layout_get("em.layout");
    log4c_layout_set_type(layout, &log4c_layout_type_basic_r);
    log4c_appender_t *appender = log4c_appender_get("em.stderr");
    log4c_appender_set_udata(appender, stderr);
    log4c_appender_set_layout(appender, layout);
    log4c_category_t *category = log4c_category_get("em");
    log4c_category_set_appender(category, appender);
    log4c_category_set_priority(category, priorities[level]);
}

em_status emi_log_configure(const char *file, enum log_level level, em_error *error)
{
    if (file && !emi_file_exists(file))
        return FAIL(error, EM_ERROR_CONFIG, "em.log.config: there is no file %s", file);
    int result = 0;
    emi_runtime_lock();
    if (file) {
        register_types();
        result = log4c_load(file);
    }
    if (level != LOG_LEVEL_OFF)
        log_to_standard_error(level);
    emi_runtime_unlock();
    if (result != 0)
        return FAIL(error, EM_ERROR_CONFIG,
                    "em.log.config: log4c reads only XML whose root is <log4c>, with "
                    "version=\"%s\" or no version, and refused %s",
                    log4c_version(), file);
    return EM_OK;
}

const char *emi_log_mute_appender(void)
{
    log4c_category_t *categories[MOST_CATEGORIES];
    const char *name = NULL;
    emi_runtime_lock();
    const int count = log4c_category_list(categories, MOST_CATEGORIES);
    for (int i = 0; i < count && i < MOST_CATEGORIES; i++) {
        const log4c_appender_t *appender = log4c_category_get_appender(categories[i]);
        if (appender && !log4c_appender_get_type(appender))
            name = log4c_appender_get_name(appender);
    }
    emi_runtime_unlock();
    return name;
}

/* Unconfigured, log4c calls every level enabled. */
static bool is_configured(const log4c_category_t *category)
{
    return log4c_category_get_chainedpriority(category) != LOG4C_PRIORITY_NOTSET;
}

struct log emi_log_open(const char *prefix, const char *name)
{
    char full[128];
    snprintf(full, sizeof full, "%s%s", prefix, name);
    emi_runtime_lock();
    struct log log = {log4c_category_get(full), LOG_LEVEL_OFF};
    if (log.category && is_configured(log.category)) {
        log.level = LOG_LEVEL_DEBUG;
        while (log.level != LOG_LEVEL_OFF &&
               !log4c_category_is_priority_enabled(log.category, priorities[log.level]))
            log.level--;
    }
    emi_runtime_unlock();
    return log;
}

void emi_log(const struct log *log, enum log_level level, const char *format, ...)
{
    if (level > log->level)
        return;
    char raw[LONGEST_LINE + 8];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    char line[LONGEST_LINE];
    em_printable(raw, line, sizeof line);
    emi_runtime_lock();
    log4c_category_log(log->category, priorities[level], "%s", line);
    emi_runtime_unlock();
}
