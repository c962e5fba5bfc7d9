package jdk.internal.emvm;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import jdk.internal.loader.ClassLoaders;
import sun.net.www.ParseUtil;

/** What -jar needs of a manifest. */
final class JarManifest {
    /**
     * The main class and then the files of Class-Path, or null if there is no main class. The jar
     * is all that is on the class path so far.
     */
    static String[] read(String jar) throws IOException {
        PathLoader loader = (PathLoader) ClassLoaders.appClassLoader();
        byte[] bytes = PathLoader.read(loader, "META-INF/MANIFEST.MF");
        if (bytes == null) {
            return null;
        }
        Attributes attributes = new Manifest(new ByteArrayInputStream(bytes)).getMainAttributes();
        String main = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (main == null) {
            return null;
        }
        List<String> words = new ArrayList<>();
        words.add(main.trim());
        String path = attributes.getValue(Attributes.Name.CLASS_PATH);
        StringTokenizer urls = new StringTokenizer(path == null ? "" : path);
        String folder = jar.substring(0, jar.lastIndexOf('/') + 1);
        while (urls.hasMoreTokens()) {
            String url = urls.nextToken();
            String file = ParseUtil.decode(url.startsWith("file:") ? url.substring(5) : url);
            words.add(file.startsWith("/") ? file : folder + file);
        }
        return words.toArray(new String[0]);
    }
}
