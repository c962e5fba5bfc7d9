import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Debian's XZ for Java compresses a class file of the JDK. */
public final class Xz implements Program {
    private final byte[] input;
    private final LZMA2Options options = new LZMA2Options();

    public Xz() throws IOException {
        input = String.class.getResourceAsStream("String.class").readAllBytes();
        options.setDictSize(1 << 16);
    }

    public long round() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (XZOutputStream out = new XZOutputStream(packed, options)) {
            out.write(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.size();
    }
}
