import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Usage: LinkAll MODULE|JAR[:JAR]... Has the JVM verify each class, which is on the class path,
 * without initialising it. Prints those that fail, then how many did not.
 */
public class LinkAll {
    public static void main(String[] args) throws Exception {
        int linked = 0;
        for (String place : args[0].split(":")) linked += link(place);
        System.out.println(linked);
    }

    static int link(String place) throws Exception {
        Path root = place.endsWith(".jar")
                ? FileSystems.newFileSystem(Path.of(place)).getPath("/")
                : Path.of(URI.create("jrt:/" + place));
        int linked = 0;
        for (Path file : Files.walk(root).sorted().toList()) {
            String name = root.relativize(file).toString();
            if (!name.endsWith(".class") || name.contains("-")) continue;
            name = name.substring(0, name.length() - 6).replace('/', '.');
            try {
                // HotSpot links a class before it lists its members.
                Class.forName(name, false, LinkAll.class.getClassLoader()).getDeclaredConstructors();
                linked++;
            } catch (LinkageError e) {
                System.out.println(name + ": " + e.getClass().getSimpleName());
            }
        }
        return linked;
    }
}
