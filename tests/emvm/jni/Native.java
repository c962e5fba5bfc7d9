import java.nio.ByteBuffer;
import java.util.Arrays;

/** Calls native.c, which calls back. */
public class Native {
    static int calls;
    double real = 1.5;
    String text = "é😀\0";

    static native double mixed(byte a, double b, long c, float d, char e, short f, boolean g, double h, double i,
                               double j, double k, double l, double m, double n, long o, int p);
    static native int over_loaded(int[] numbers);
    static native String over_loaded(String text);
    static native byte registered(int number);
    synchronized native Object[] members();
    static native void fail(Runnable action);
    static native ByteBuffer buffer();
    static native String fromThread();
    static native void keep(Object strong, int weakCount);
    static native Object kept();

    String describe(int a, float b, long c, Object d) { return a + " " + b + " " + c + " " + d + " " + Thread.holdsLock(this); }
    static String threadName() { return Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon(); }

    public static void main(String[] args) {
        System.loadLibrary("native");
        double sum = 0;
        int[] numbers = {1, 2, 3};
        for (int i = 0; i < 20_000; i++) {
            sum += mixed((byte) i, 1, 1L << 33, 2.5f, '\uffff', (short) -i, i % 2 == 0, 3, 4, 5, 6, 7, 8, 9, -i, i);
            sum += over_loaded(numbers) + registered(i);
        }
        System.out.println(sum + " " + Arrays.toString(numbers) + " " + over_loaded("é😀"));
        Native object = new Native();
        System.out.println(Arrays.toString(object.members()) + " " + object.real + " " + calls);
        try {
            fail(() -> { throw new ArithmeticException("from Java"); });
        } catch (IllegalStateException e) {
            System.out.println(e + " " + e.getStackTrace()[0]);
        }
        System.out.println(buffer().get(2) + " " + fromThread());
        keep(new StringBuilder("strong"), 100);
        System.gc();
        System.out.println(kept());
    }
}
