package programs;

import java.io.*;
import java.util.*;
import org.tukaani.xz.*;

/** An LZMA2 round trip with XZ for Java. */
public class Compression {
    public static void main(String[] args) throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        while (text.length() < 100_000) {
            text.append(Integer.toString(random.nextInt(500), 20)).append(' ');
        }
        byte[] plain = text.toString().getBytes();
        for (int check : new int[] {XZ.CHECK_CRC32, XZ.CHECK_CRC64}) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            LZMA2Options options = new LZMA2Options(check == XZ.CHECK_CRC32 ? 1 : 6);
            options.setDictSize(1 << 18);
            try (OutputStream out = new XZOutputStream(packed, options, check)) {
                out.write(plain);
            }
            byte[] back = new XZInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
            System.out.println(packed.size() + " " + Arrays.hashCode(packed.toByteArray()) + " "
                    + Arrays.equals(plain, back));
        }
    }
}
