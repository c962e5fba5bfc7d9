package programs;

import java.util.Arrays;

/** A reference is never seen half written, however its array is copied. */
public class Copying {
    static volatile boolean stop;

    public static void main(String[] args) throws InterruptedException {
        int length = 3000;
        Object small = new Object(), large = new long[5000];
        Object[] smalls = new Object[length + 1], larges = new Object[length + 1], target = new Object[length + 1];
        Arrays.fill(smalls, small);
        Arrays.fill(larges, large);
        Arrays.fill(target, small);
        Thread writer = new Thread(() -> {
            while (!stop) {
                System.arraycopy(smalls, 1, target, 0, length);
                System.arraycopy(larges, 0, target, 1, length);
                System.arraycopy(target, 0, target, 1, length / 2);
            }
        });
        writer.start();
        int read = 0, cloned = 0, copied = 0;
        for (int round = 0; round < 600; round++) {
            read += torn(target, small, large);
            cloned += torn(target.clone(), small, large);
            copied += torn(Arrays.copyOfRange(target, 1, length), small, large);
        }
        stop = true;
        writer.join();
        System.out.println("torn when read: " + read + "\ntorn when cloned: " + cloned + "\ntorn when copied: " + copied);
    }

    static int torn(Object[] references, Object one, Object other) {
        int count = 0;
        for (Object reference : references) {
            count += reference == one || reference == other ? 0 : 1;
        }
        return count;
    }
}
