package jdk.internal.loader;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.internal.access.SharedSecrets;
import jdk.internal.emvm.PathLoader;

/** Replaces the JDK's view of the boot loader. All of java.base is in its unnamed module. */
public class BootLoader {
    private static final Module MODULE = SharedSecrets.getJavaLangAccess().defineUnnamedModule(null);
    private static final ConcurrentHashMap<?, ?> VALUES = new ConcurrentHashMap<>();

    public static Module getUnnamedModule() {
        return MODULE;
    }

    public static ConcurrentHashMap<?, ?> getClassLoaderValueMap() {
        return VALUES;
    }

    public static boolean hasClassPath() {
        return false;
    }

    public static Class<?> loadClassOrNull(String name) {
        return PathLoader.findOnPath(null, name);
    }

    public static Class<?> loadClass(Module module, String name) {
        return loadClassOrNull(name);
    }

    /** What emvm has of the JDK's libraries is built in. */
    public static void loadLibrary(String name) {}

    public static InputStream findResourceAsStream(String module, String name) {
        byte[] bytes = PathLoader.read(null, name);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    public static URL findResource(String name) {
        return PathLoader.refuseUrl(null, name);
    }

    public static Enumeration<URL> findResources(String name) {
        PathLoader.refuseUrl(null, name);
        return Collections.emptyEnumeration();
    }

    public static Package definePackage(Class<?> member) {
        return SharedSecrets.getJavaLangAccess()
                .definePackage(ClassLoaders.platformClassLoader(), member.getPackageName(),
                        ClassLoaders.platformClassLoader().getUnnamedModule());
    }

    public static Package getDefinedPackage(String name) {
        return null;
    }

    public static Stream<Package> packages() {
        return Stream.empty();
    }
}
