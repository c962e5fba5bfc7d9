/* The peer that shows what the EM adds: an agent that holds methods at tier 2 as steering does, but
 * lets each go at a fixed count. Its option is "CALLS,LOOPS", as powers of two. */
#include "hosts/openjdk/base/vm_tables.h"

#include <jvmti.h>
#include <stdlib.h>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    tables_open((const void *)(uintptr_t)(*vm)->GetEnv);
    intptr_t *delay = tables_number("Tier3DelayOn");
    intptr_t *calls = tables_number("Tier2InvokeNotifyFreqLog");
    intptr_t *loops = tables_number("Tier2BackedgeNotifyFreqLog");
    if (tables_missing() || !options)
        return JNI_ERR;
    *delay = -1;
    *calls = strtol(options, &options, 10);
    *loops = strtol(options + (*options == ','), NULL, 10);
    return JNI_OK;
}
