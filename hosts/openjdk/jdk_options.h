/* The options that the JVM needs while the JDK's code is counted, which `emprof record` gives it.
 * Without the first, compiled code skips the bytecode of StringBuilder; without the second, that of
 * the constructors of exceptions. The third lets the JDK's largest methods have probes. */
#ifndef HOSTS_OPENJDK_JDK_OPTIONS_H
#define HOSTS_OPENJDK_JDK_OPTIONS_H

#define STRING_OPTION "-XX:-OptimizeStringConcat"
#define THROW_OPTION "-XX:-OmitStackTraceInFastThrow"
#define HUGE_METHODS_OPTION "-XX:-DontCompileHugeMethods"

#define JDK_OPTIONS(between) STRING_OPTION between THROW_OPTION between HUGE_METHODS_OPTION

/* Each of the agent's profiles has a note that starts so, by which emprof knows them. */
#define JDK_NOTE_START "The JDK's own code"

#endif
