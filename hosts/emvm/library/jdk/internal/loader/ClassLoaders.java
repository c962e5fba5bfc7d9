package jdk.internal.loader;

import jdk.internal.emvm.PathLoader;

/** Replaces the JDK's built-in loaders, which read modules and files. */
public class ClassLoaders {
    private static final PathLoader PLATFORM = new PathLoader("platform", null);
    private static final PathLoader APP = new PathLoader("app", PLATFORM);

    static {
        PathLoader.setAppLoader(APP);
    }

    public static ClassLoader platformClassLoader() {
        return PLATFORM;
    }

    public static ClassLoader appClassLoader() {
        return APP;
    }
}
