package jdk.internal.emvm;

import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;

/** A built-in loader, whose folders and jars the VM reads. Null stands for the boot loader. */
public final class PathLoader extends ClassLoader {
    public PathLoader(String name, ClassLoader parent) {
        super(name, parent);
    }

    public static native void setAppLoader(PathLoader loader);

    /** The class, or null. */
    public static native Class<?> findOnPath(PathLoader loader, String name);

    /** The resource, or null. */
    public static native byte[] read(PathLoader loader, String name);

    /** Null if there is no such resource. */
    public static URL refuseUrl(PathLoader loader, String name) {
        if (read(loader, name) != null) {
            throw Unsupported.error("the URLs of resources; use getResourceAsStream", name);
        }
        return null;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = name.startsWith("[") ? null : findOnPath(this, name);
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        return found;
    }

    @Override
    protected URL findResource(String name) {
        return refuseUrl(this, name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        refuseUrl(this, name);
        return Collections.emptyEnumeration();
    }
}
