package java.lang;

import jdk.internal.misc.VM;

/** Ends the start without the module system or a security manager. */
final class SystemOverlay {
    public static void initPhase3() {
        VM.initLevel(3);
        Thread.currentThread().setContextClassLoader(ClassLoader.initSystemClassLoader());
        VM.initLevel(4);
    }
}
