/** Bit manipulation: queens on bit masks, a CRC, and a sieve in a bit set. */
public final class Bits implements Program {
    private final int[] table = new int[256];
    private final byte[] data = new byte[100000];

    public Bits() {
        for (int i = 0; i < table.length; i++) {
            int crc = i;
            for (int bit = 0; bit < 8; bit++)
                crc = crc >>> 1 ^ -(crc & 1) & 0xEDB88320;
            table[i] = crc;
        }
        Dice dice = new Dice(8);
        for (int i = 0; i < data.length; i++)
            data[i] = (byte) dice.roll(256);
    }

    private static int queens(int all, int columns, int left, int right) {
        if (columns == all)
            return 1;
        int count = 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int bit = Integer.lowestOneBit(free);
            count += queens(all, columns | bit, (left | bit) << 1, (right | bit) >>> 1);
        }
        return count;
    }

    private int crc() {
        int crc = -1;
        for (byte b : data)
            crc = table[(crc ^ b) & 0xFF] ^ crc >>> 8;
        return ~crc;
    }

    private static long sieve(int limit) {
        long[] composite = new long[limit / 64];
        for (int i = 2; i * i < limit; i++) {
            if ((composite[i >> 6] >>> i & 1) == 0) {
                for (int j = i * i; j < limit; j += i)
                    composite[j >> 6] |= 1L << j;
            }
        }
        long hash = 0;
        for (long word : composite)
            hash = Long.rotateLeft(hash, 5) + Long.bitCount(word) + Long.numberOfTrailingZeros(~word);
        return hash;
    }

    public long round() {
        return queens(1023, 0, 0, 0) + crc() + sieve(1 << 18);
    }
}
