import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Where Java and the machine disagree, and what an optimiser might get wrong. */
public final class Corners {
    private static final int[] INTS = {0, 1, -1, 31, 32, 33, -33, Integer.MIN_VALUE, Integer.MAX_VALUE};
    private static final long[] LONGS = {0, 1, -1, 63, 64, 65, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
    private static final double[] REALS = {
        0, -0.0, 0.5, -1.5, 2147483647.5, -2147483649.0, 1e19, -1e19, 1e-320, Double.NaN, 1 / 0.0, -1 / 0.0};

    private int field = 5;
    private static int depth;

    private static long ints(int a, int b) {
        return (a << b) + 3L * (a >> b) + 5L * (a >>> b) + 7L * Math.abs(a) + 11L * (a / b) + 13L * (a % b);
    }

    private static long longs(long a, long b) {
        return (a << b) + 3 * (a >> b) + 5 * (a >>> b) + Long.compare(a, b) + 11 * (a / b) + 13 * (a % b);
    }

    private static long conversions(double d) {
        float f = (float) d;
        return (int) d + 3 * (long) d + 5L * (int) f + 7 * (long) f + (char) d + (byte) f + (short) d;
    }

    private static long reals(double a, double b) {
        int order = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0);
        return order + Double.doubleToLongBits(a % b) + 3 * Double.doubleToLongBits(Math.min(a, b))
            + 5L * Float.floatToIntBits((float) a % (float) b) + 7 * Double.doubleToLongBits(a * b + a);
    }

    /** The result, or the exception with the frames of this class that it passed through. */
    private static String attempt(LongSupplier body) {
        try {
            return String.valueOf(body.getAsLong());
        } catch (RuntimeException e) {
            StringBuilder text = new StringBuilder(e.getClass().getName());
            for (StackTraceElement frame : e.getStackTrace()) {
                if (frame.getClassName().equals("Corners") && !frame.getMethodName().contains("$"))
                    text.append(' ').append(frame.getMethodName()).append(':').append(frame.getLineNumber());
            }
            return text.toString();
        }
    }

    private static void arithmetic(StringBuilder out) {
        for (int i = 0; i < INTS.length * INTS.length; i++) {
            int x = i / INTS.length, y = i % INTS.length;
            out.append(attempt(() -> ints(INTS[x], INTS[y]))).append(' ');
            out.append(attempt(() -> longs(LONGS[x], LONGS[y]))).append('\n');
        }
        for (double a : REALS) {
            long sum = conversions(a);
            for (double b : REALS)
                sum = sum * 31 + reals(a, b);
            out.append(sum).append('\n');
        }
    }

    private static int inner(int kind, Corners object, Object[] array) {
        return switch (kind) {
            case 0 -> object.field;
            case 1 -> array[object.field].hashCode();
            case 2 -> ((String) array[0]).length();
            case 3 -> (array[0] = object) == null ? 0 : 1;
            case 4 -> new int[-object.field].length;
            case 5 -> new long[2][object.field - 6].length;
            default -> throw new IllegalStateException();
        };
    }

    private static int middle(int kind, Corners object, Object[] array) {
        try {
            return inner(kind, object, array) + 1;
        } catch (ClassCastException e) {
            return -2;
        } finally {
            depth++;
        }
    }

    private static synchronized int outer(int kind, Corners object, Object[] array) {
        synchronized (array) {
            return middle(kind, object, array) * 2;
        }
    }

    private static void exceptions(StringBuilder out) {
        depth = 0;
        for (int i = 0; i < 14; i++) {
            int kind = i / 2;
            Corners object = i % 2 == 0 ? new Corners() : null;
            Integer[] array = {1, 2};
            out.append(attempt(() -> outer(kind, object, array))).append(' ').append(depth);
            out.append(Thread.holdsLock(array) || Thread.holdsLock(Corners.class)).append('\n');
        }
    }

    private static int endless(int n) {
        return endless(n + 1) + 1;
    }

    private static void overflow(StringBuilder out) {
        try {
            out.append(endless(0));
        } catch (StackOverflowError e) {
            out.append("overflow\n");
        }
    }

    private static double many(byte a, long b, float c, Object d, double e, char f, short g, boolean h, int i) {
        return a + b * 2 + c * 3 + d.hashCode() + e * 5 + f * 7 + g * 11 + (h ? 13 : 0) + i * 17;
    }

    /** Each form of dup, and operands that stay on the stack across a branch. */
    private static long stack(long[] longs, int[] ints, Corners object, boolean flag) {
        long a = longs[0] = longs[1]++ + (flag ? ints[0]++ : (ints[1] += object.field--));
        long b = a = a * 3;
        return a + b + new StringBuilder(flag ? "x" : "yz").length() + (object.field = ints[0]);
    }

    private static int types(Object o) {
        return (o instanceof Number ? 1 : 0) | (o instanceof Comparable ? 2 : 0) | (o instanceof Object[] ? 4 : 0)
            | (o instanceof int[] ? 8 : 0) | (o instanceof CharSequence[] ? 16 : 0) | (o instanceof String ? 32 : 0)
            | (o instanceof List ? 64 : 0) | (o instanceof Cloneable ? 128 : 0);
    }

    private static void objects(StringBuilder out) {
        out.append(many((byte) -1, 1L << 40, 0.5f, "a", -2.25, '\uffff', (short) -3, true, -7)).append('\n');
        for (int i = 0; i < 2; i++)
            out.append(stack(new long[] {1, 2}, new int[] {3, 4}, new Corners(), i == 0)).append('\n');
        for (Object o : new Object[] {null, 1, "s", new int[0], new String[0], new int[0][0], new ArrayList<>()})
            out.append(types(o)).append(' ');
    }

    public static void main(String[] args) throws Exception {
        Passes.run(args, out -> {
            arithmetic(out);
            exceptions(out);
            overflow(out);
            objects(out);
        });
    }
}
