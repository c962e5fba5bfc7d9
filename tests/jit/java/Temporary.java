/** Methods that get hot, for some milliseconds, in a state that then passes. */
public final class Temporary {
    interface Shape {}

    static final class Table {
        static final int STEP;
        static int sum;

        static int weigh(int i) {
            return i & 1;
        }

        static int fill() {
            sum = 0;
            for (int i = 0; i < 1000; i++)
                sum += weigh(i) + STEP;
            return sum;
        }

        // STEP is 0 while this runs, and code must not take that for its value.
        static {
            for (long end = deadline(); System.nanoTime() < end;)
                show(fill());
            STEP = 2;
        }
    }

    private static long training;
    private static int last;
    private static Object shape;
    private static Shape kept;

    private static long deadline() {
        return System.nanoTime() + training;
    }

    private static void show(int result) {
        if (result != last)
            System.out.println(last = result);
    }

    /** A cast of null does not load the class. */
    private static void cast() {
        for (int i = 0; i < 1000; i++)
            kept = (Shape) shape;
    }

    public static void main(String[] args) {
        training = Long.parseLong(args[0]) * 1_000_000;
        Table.weigh(0);
        for (long end = deadline(); System.nanoTime() < end;)
            show(Table.fill());
        for (int phase = 0; phase < 2; phase++, shape = new Shape() {}) {
            for (long end = deadline(); System.nanoTime() < end;)
                cast();
            show(kept == null ? 0 : 1);
        }
    }
}
