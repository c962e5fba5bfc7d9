package apps;

import com.sun.tools.javac.Main;
import java.io.PrintWriter;

/** Javac ROUNDS FOLDER...: the JDK's compiler. */
public final class Javac {
    public static void main(String[] args) throws Exception {
        PrintWriter messages = new PrintWriter(System.out, true);
        Compilation.run(args, line -> Main.compile(line, messages) == 0, "-Xlint:-removal");
    }
}
