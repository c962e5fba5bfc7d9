package java.lang;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Objects;
import jdk.internal.emvm.PathLoader;

/** Reads the resources of the built-in loaders directly, since emvm cannot open their URLs. */
final class ClassLoaderOverlay {
    public static InputStream getResourceAsStream(ClassLoader self, String name) {
        byte[] bytes = PathLoader.read(null, Objects.requireNonNull(name));
        for (ClassLoader loader = self; loader != null; loader = loader.getParent()) {
            if (bytes == null && loader instanceof PathLoader path) {
                bytes = PathLoader.read(path, name);
            }
        }
        if (bytes != null) {
            return new ByteArrayInputStream(bytes);
        }
        URL url = self.getResource(name);
        try {
            return url == null ? null : url.openStream();
        } catch (IOException e) {
            return null;
        }
    }

    public static InputStream getSystemResourceAsStream(String name) {
        return ClassLoader.getSystemClassLoader().getResourceAsStream(name);
    }
}
