#include "hosts/openjdk/base/program.h"

#include "hosts/openjdk/base/text.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_FRAMES = 16, /* more than System.exit has */
    STATUS_MASK = 0xFF
};

struct program program;

static bool is_launched; /* by `java` or a tool, and not by a program that embeds the JVM */
static atomic_bool has_started = true;
static pid_t watched_in;

struct property {
    char text[EM_MESSAGE_SIZE];
};

/* Its start; "" if it is not set. */
static struct property read_property(jvmtiEnv *jvmti, const char *key)
{
    struct property property = {""};
    char *value = NULL;
    if ((*jvmti)->GetSystemProperty(jvmti, key, &value) == JVMTI_ERROR_NONE) {
        snprintf(property.text, sizeof property.text, "%s", value);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)value);
    }
    return property;
}

/* The command has the arguments too, after a space. A jar's path may have spaces of its own, but it
 * is then the class path. */
static void read_name(jvmtiEnv *jvmti)
{
    const struct property command = read_property(jvmti, "sun.java.command");
    const struct property path = read_property(jvmti, "java.class.path");
    const size_t known = starts_with(command.text, path.text) ? strlen(path.text) : 0;
    snprintf(program.name, sizeof program.name, "%.*s",
             (int)(known + strcspn(command.text + known, " ")), command.text);
}

/* Gradle's workers all have one main class, and only their argument tells compilers from tests. */
static enum program_kind kind_in_build(const char *command)
{
    static const char *const tools[] = {"org.codehaus.plexus.classworlds.launcher.Launcher",
                                        "org.apache.maven.wrapper.*",
                                        "org.apache.tools.ant.launch.Launcher",
                                        "org.gradle.launcher.*",
                                        "org.gradle.wrapper.*",
                                        "*gradle-wrapper.jar",
                                        "*gradle-gradle-cli-main-*.jar",
                                        "*sbt-launch*.jar"};
    if (starts_with(program.name, "org.gradle.launcher.daemon.") ||
        starts_with(program.name, "org.jetbrains.kotlin.daemon.") ||
        fnmatch("*.GradleWorkerMain *Gradle Worker Daemon *", command, 0) == 0)
        return PROGRAM_DAEMON;
    for (size_t i = 0; i < sizeof tools / sizeof *tools; i++) {
        if (fnmatch(tools[i], program.name, 0) == 0)
            return PROGRAM_BUILD;
    }
    return PROGRAM_USUAL;
}

void program_read(void)
{
    void *opened = NULL;
    if ((*agent.vm)->GetEnv(agent.vm, &opened, JVMTI_VERSION_1_0) != JNI_OK)
        return;
    jvmtiEnv *jvmti = opened;
    jint version = 0;
    (*jvmti)->GetVersionNumber(jvmti, &version);
    program.jdk = (uint32_t)(version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    read_name(jvmti);
    snprintf(program.vm_name, sizeof program.vm_name, "%.60s %.60s",
             read_property(jvmti, "java.vm.name").text,
             read_property(jvmti, "java.vm.version").text);
    is_launched = strcmp(read_property(jvmti, "sun.java.launcher").text, "SUN_STANDARD") == 0;
    /* The launcher sets this property for a tool. A program may too, but has no module of the JDK.
     */
    const bool is_tool = is_launched && *read_property(jvmti, "application.home").text &&
                         (starts_with(program.name, "jdk.") || starts_with(program.name, "java."));
    if (is_launched && !*program.name)
        program.kind = PROGRAM_NONE;
    else if (is_tool)
        program.kind = starts_with(program.name, "jdk.jcmd/") ? PROGRAM_ONLOOKER : PROGRAM_TOOL;
    else
        program.kind = kind_in_build(read_property(jvmti, "sun.java.command").text);
    (*jvmti)->DisposeEnvironment(jvmti);
}

em_host program_named_host(const em_host *host)
{
    em_host named = *host;
    named.program = *program.name ? program.name : NULL;
    named.vm_name = program.vm_name;
    return named;
}

static void report(int status)
{
    em_error error;
    if (em_report_exit(agent.em, has_started, (uint32_t)status & STATUS_MASK, &error) != EM_OK)
        agent_warn("%s", error.message);
}

/* A JVM dies, and its profile is saved, before the status is known: when `main` throws, it is the
 * launcher that chooses it. */
static void report_exit(int status, void *unused)
{
    (void)unused;
    if (status != 0 && watched_in == getpid())
        report(status);
}

void program_watch_exit(void)
{
    watched_in = getpid();
    on_exit(report_exit, NULL);
}

/* The class whose code has ended the JVM, such as "Ldemo/Main;", or NULL if the last thread has
 * just ended. The caller deallocates it. */
static char *find_exiting_class(void)
{
    jvmtiEnv *jvmti = agent.jvmti;
    jvmtiFrameInfo frames[EXIT_FRAMES];
    jint count = 0;
    (*jvmti)->GetStackTrace(jvmti, NULL, 0, EXIT_FRAMES, frames, &count);
    for (jint i = 0; i < count; i++) {
        jclass cls = NULL;
        char *type = NULL;
        (*jvmti)->GetMethodDeclaringClass(jvmti, frames[i].method, &cls);
        (*jvmti)->GetClassSignature(jvmti, cls, &type, NULL);
        if (type && !starts_with(type, "Ljava/lang/"))
            return type;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)type);
    }
    return NULL;
}

/* The launcher's helper keeps the main class. If a JDK's does not, the program is taken to run. */
static bool has_main_class_run(JNIEnv *jni)
{
    jclass helper = (*jni)->FindClass(jni, "sun/launcher/LauncherHelper");
    jfieldID field =
        helper ? (*jni)->GetStaticFieldID(jni, helper, "appClass", "Ljava/lang/Class;") : NULL;
    if (jvm_caught(jni) || !field)
        return true;
    jclass cls = (*jni)->GetStaticObjectField(jni, helper, field);
    jint status = 0;
    if (cls)
        (*agent.jvmti)->GetClassStatus(agent.jvmti, cls, &status);
    return status & (JVMTI_CLASS_STATUS_INITIALIZED | JVMTI_CLASS_STATUS_ERROR);
}

/* The launchers of a class and of a source file exit by themselves if they cannot start it. */
void program_report_death(JNIEnv *jni)
{
    if (!is_launched || watched_in != getpid())
        return;
    char *type = find_exiting_class();
    has_started = type ? !starts_with(type, "Lsun/launcher/") &&
                             !starts_with(type, "Lcom/sun/tools/javac/launcher/")
                       : has_main_class_run(jni);
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)type);
    if (!has_started)
        report(0);
}
