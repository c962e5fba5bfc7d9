package apps;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a Java compiler, and prints a digest of its class files. */
final class Compilation {
    private static List<Path> filesIn(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }

    private static String digest(Path folder) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        List<Path> classes = filesIn(folder, ".class");
        for (Path file : classes)
            digest.update(Files.readAllBytes(file));
        return classes.size() + " classes, sha256 " + HexFormat.of().formatHex(digest.digest());
    }

    /** `args` is ROUNDS FOLDER..., and `compiler` says whether a command line succeeded. */
    static void run(String[] args, Predicate<String[]> compiler, String... options) throws Exception {
        List<String> sources = new ArrayList<>();
        for (int i = 1; i < args.length; i++)
            for (Path file : filesIn(Path.of(args[i]), ".java"))
                if (!file.endsWith("module-info.java"))
                    sources.add(file.toString());
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Path out = Files.createTempDirectory("classes");
            List<String> line = new ArrayList<>(List.of(options));
            line.addAll(List.of("-g", "-nowarn", "-proc:none", "-encoding", "UTF-8"));
            line.addAll(List.of("-cp", out.toString(), "-d", out.toString()));
            line.addAll(sources);
            if (!compiler.test(line.toArray(new String[0])))
                throw new IllegalStateException("the sources did not compile");
            System.out.println(sources.size() + " sources, " + digest(out));
        }
    }
}
