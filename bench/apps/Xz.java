package apps;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Xz ROUNDS: compresses about 250 KB of text and expands it, at a fast and a thorough preset in turn. */
public final class Xz {
    public static void main(String[] args) throws Exception {
        Words words = new Words();
        Checksum compressed = new Checksum();
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            byte[] text = words.text(32_000).getBytes(StandardCharsets.UTF_8);
            LZMA2Options options = new LZMA2Options(round % 2 == 0 ? 2 : 6);
            options.setDictSize(1 << 20);
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new XZOutputStream(packed, options)) {
                out.write(text);
            }
            byte[] bytes = packed.toByteArray();
            if (!Arrays.equals(text, new XZInputStream(new ByteArrayInputStream(bytes)).readAllBytes()))
                throw new IllegalStateException("the text changed");
            compressed.add(bytes);
        }
        System.out.println("compressed: " + compressed);
    }
}
