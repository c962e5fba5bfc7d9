import java.io.InputStream;
import java.util.function.IntUnaryOperator;

/** Loaders come and go, each with a hot class that the program's own hot loop calls. */
public final class Unloading {
    public static final class Guest implements IntUnaryOperator {
        private static int calls;

        public int applyAsInt(int x) {
            return x + ++calls;
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private static int drive(IntUnaryOperator guest) {
        int sum = 0;
        for (int i = 0; i < 1000; i++)
            sum = guest.applyAsInt(sum);
        return sum;
    }

    /** Whether each result follows from this guest's own count of calls. */
    private static boolean visit(byte[] bytes, long nanoseconds) throws Exception {
        Object guest = new Loader().define(bytes).getDeclaredConstructor().newInstance();
        boolean isRight = true;
        long end = System.nanoTime() + nanoseconds;
        for (int calls = 0; calls == 0 || System.nanoTime() < end; calls += 1000)
            isRight &= drive((IntUnaryOperator) guest) == calls * 1000 + 500500;
        return isRight;
    }

    /** The arguments are the number of loaders, and the milliseconds that each is used for. */
    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = Unloading.class.getResourceAsStream("Unloading$Guest.class")) {
            bytes = in.readAllBytes();
        }
        boolean isRight = true;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            isRight &= visit(bytes, Long.parseLong(args[1]) * 1_000_000);
            System.gc();
        }
        System.out.println(isRight);
    }
}
