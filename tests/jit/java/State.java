/** The fields, arrays and virtual calls that generated methods use, and their inputs. */
final class State {
    interface Method {
        long call(State s, int i, long l, float f, double d);
    }

    interface Operation {
        long apply(long x);
    }

    private static final Operation[] OPERATIONS = {x -> x + 1, x -> x * x, x -> 1000 / x, x -> ~x};
    private static final long[] INPUTS = {
        0, 1, -1, 2, 7, 32, 64, -129, 65536, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE,
        Long.MAX_VALUE, 0x123456789ABCDEFL};
    private static final double[] REALS = {0, -0.0, 1, -2.5, 1e10, -1e30, 1e-320, Double.NaN, 1 / 0.0};

    int i;
    volatile long l;
    float f;
    double d;
    final byte[] bytes = new byte[8];
    final char[] chars = new char[8];
    final short[] shorts = new short[8];
    final int[] ints = new int[8];
    final long[] longs = new long[8];
    final float[] floats = new float[8];
    final double[] doubles = new double[8];

    /** Mostly the first, so that a guess at the receiver is usually right. */
    Operation op(int which) {
        return OPERATIONS[which % 3 == 1 ? which & 3 : 0];
    }

    /** Every NaN gives the same bits. */
    static long bits(float f, double d) {
        return Float.floatToIntBits(f) * 31L + Double.doubleToLongBits(d);
    }

    private long sum() {
        long sum = i + l + bits(f, d);
        for (int k = 0; k < 8; k++)
            sum = sum * 31 + bytes[k] + chars[k] + shorts[k] + ints[k] + longs[k] + bits(floats[k], doubles[k]);
        return sum;
    }

    static void check(Method method, StringBuilder out) {
        long sum = 0;
        for (int k = 0; k < 60; k++) {
            State state = new State();
            try {
                sum += method.call(state, (int) INPUTS[k % 11], INPUTS[k % 14], (float) REALS[k % 8], REALS[k % 9]);
            } catch (RuntimeException e) {
                sum += e.getClass().getName().length();
            }
            sum = sum * 31 + state.sum();
        }
        out.append(sum).append('\n');
    }
}
