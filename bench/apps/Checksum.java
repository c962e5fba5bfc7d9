package apps;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** Sums up a program's results. It is cheap, so that the program is what gets measured. */
final class Checksum {
    private final CRC32 crc = new CRC32();
    private long length;

    void add(byte[] bytes) {
        crc.update(bytes);
        length += bytes.length;
    }

    void add(Object value) {
        add((value + "\n").getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
        return length + " bytes, crc " + Long.toHexString(crc.getValue());
    }
}
