package apps;

import java.io.PrintWriter;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Ecj ROUNDS FOLDER...: Eclipse's compiler. */
public final class Ecj {
    public static void main(String[] args) throws Exception {
        PrintWriter messages = new PrintWriter(System.out, true);
        Compilation.run(args, line -> BatchCompiler.compile(line, messages, messages, null), "-11");
    }
}
