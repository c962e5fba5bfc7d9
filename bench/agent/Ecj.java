import java.io.PrintWriter;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Debian's ecj compiles the folder that the property `sources` names. */
public final class Ecj implements Program {
    public long round() {
        String sources = System.getProperty("sources");
        String[] arguments = {"-16", "-proc:none", "-nowarn", "-d", "none", "-cp", sources, sources};
        PrintWriter out = new PrintWriter(System.err);
        if (!BatchCompiler.compile(arguments, out, out, null))
            throw new IllegalStateException("ecj failed");
        return 0;
    }
}
