import static java.lang.Math.sqrt;

import java.util.function.LongUnaryOperator;

/**
 * Keeps a method busy until its input ends: loop or dispatch if that is the argument, and otherwise hot.
 * With calls, it first calls lukewarm often enough for HotSpot's own thresholds. With stalled, it first
 * suspends the agent's thread.
 */
public class Steered {
    static volatile boolean goesOn = true;

    static int lukewarm(int value) {
        return value % 3 == 0 ? value / 3 : value + 1;
    }

    /** The roots make a turn slow, so that even on a busy machine the EM acts long before the safety net. */
    static long hot(long value) {
        for (int i = 0; i < 20; i++)
            value = value % 7 == 0 ? value + 1 : (long) sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(value + 2.0))))));
        return value;
    }

    static long loop(long value) {
        while (goesOn)
            value = value % 7 == 0 ? value + 1 : (long) sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(value + 2.0))))));
        return value;
    }

    record Twice(LongUnaryOperator inner) implements LongUnaryOperator {
        public long applyAsLong(long value) {
            return inner.applyAsLong(inner.applyAsLong(value));
        }
    }

    static final LongUnaryOperator[] OPERATORS = {value -> value + 1, new Twice(value -> value * 3)};

    /** Calls the second operator in one turn of eight. */
    static long dispatch(long value) {
        for (int i = 0; i < 64; i++)
            value = OPERATORS[i % 8 / 7].applyAsLong((long) sqrt(value));
        return value;
    }

    static native boolean suspend(Thread thread);

    static void stallAgent() {
        System.loadLibrary("suspend");
        for (;;) {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!thread.getName().equals("libem steering")) continue;
                if (!suspend(thread)) throw new IllegalStateException("cannot suspend " + thread);
                return;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("stalled")) stallAgent();
        long sum = 0;
        for (int burst = 0; burst < 20 && args[0].equals("calls"); burst++, Thread.sleep(2)) {
            for (int i = 0; i < 1000; i++)
                sum += lukewarm(i);
        }
        new Thread(() -> {
            new java.util.Scanner(System.in).hasNext();
            goesOn = false;
        }).start();
        while (goesOn)
            sum = args[0].equals("loop") ? loop(sum) : args[0].equals("dispatch") ? dispatch(sum) : hot(sum);
    }
}
