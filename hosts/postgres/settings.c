/* The emtier.* settings. They name files or write to the log, so only a superuser may set them. */
#include "hosts/postgres/emtier.h"

#include <utils/guc.h>

char *setting_config;
char *setting_profile_directory;
int setting_log_level;
bool settings_were_set;

static void note_setting(const char *value, void *extra)
{
    (void)value, (void)extra;
    settings_were_set = true;
}

void settings_define(void)
{
    static const struct config_enum_entry levels[] = {
        {"off", 0, false}, {"log", LOG, false}, {"notice", NOTICE, false}, {NULL, 0, false}};
    /* A backend may load the provider during a parallel operation, and takes up the values then. */
    const int flags = GUC_ALLOW_IN_PARALLEL;
    DefineCustomStringVariable("emtier.config", "An .emconf file, or a shipped one's name.", NULL,
                               &setting_config, "postgres", PGC_SUSET, flags, NULL, note_setting,
                               NULL);
    DefineCustomStringVariable("emtier.profile_directory", "Where each backend saves its profile.",
                               NULL, &setting_profile_directory, "", PGC_SUSET, flags, NULL,
                               note_setting, NULL);
    DefineCustomEnumVariable("emtier.log", "The level at which decisions are reported.", NULL,
                             &setting_log_level, 0, levels, PGC_SUSET, flags, NULL, NULL, NULL);
    MarkGUCPrefixReserved("emtier");
}
