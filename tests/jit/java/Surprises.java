import java.util.function.IntUnaryOperator;

/** Trains the optimiser on one behaviour for some milliseconds, and then shows it another. */
public final class Surprises {
    static class Base {
        int size() {
            return 1;
        }
    }

    /** Loaded only after the training. */
    static final class Late extends Base {
        int size() {
            return 100;
        }
    }

    static final class Lazy {
        static final long VALUE = Long.parseLong("77");
    }

    private static final Surprises LOCKED = new Surprises();
    private static long training;
    private static Base base = new Base();

    private static int receiver(IntUnaryOperator operator, int x) {
        return operator.applyAsInt(x) + 1;
    }

    private static int overridden() {
        return base.size() + 1;
    }

    private synchronized double rare(long wide, float narrow, int x) {
        if (x < 0)
            return wide + narrow + Lazy.VALUE + 10 / (x + 2);
        return x;
    }

    /** When `rare` leaves compiled code, this frame has a lock, a stack and variables to hand over. */
    private static double branch(int x) {
        long kept = x * 3L;
        try {
            return 0.5 + kept * LOCKED.rare(1L << 40, 0.25f, x) + kept;
        } catch (ArithmeticException e) {
            return kept + e.getStackTrace()[1].getMethodName().length();
        }
    }

    private static void repeat(Runnable work) {
        for (long end = System.nanoTime() + training; System.nanoTime() < end;)
            work.run();
    }

    /** Prints each new result, so a wrong one shows whichever code gave it. */
    private static void watch(IntUnaryOperator work) {
        int[] last = {Integer.MIN_VALUE};
        repeat(() -> {
            for (int i = 0; i < 100; i++) {
                int result = work.applyAsInt(i);
                if (result != last[0])
                    System.out.println(last[0] = result);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        training = Long.parseLong(args[0]) * 1_000_000;
        IntUnaryOperator twice = x -> 2 * x;
        IntUnaryOperator negate = x -> -x;
        watch(i -> receiver(twice, 4) + overridden() + Double.hashCode(branch(5)));
        base = (Base) Class.forName("Surprises$Late").getDeclaredConstructor().newInstance();
        watch(i -> receiver(negate, 4) + overridden() + Double.hashCode(branch(-2)) + Double.hashCode(branch(-1)));
        System.out.println(Thread.holdsLock(LOCKED));
    }
}
