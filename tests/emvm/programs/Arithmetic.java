package programs;

/** Every operator and conversion, on the values at which they go wrong. */
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 7, -7, 31, 32, 33, 64, 255, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 63, 64, 1L << 32, -(1L << 40) - 3, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1.5, -2.5, 1e-320, 3e9, -3e9, 1e19, -1e19, 1e300,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static String ints(int x, int y) {
        return (x + y) + " " + (x - y) + " " + x * y + " " + (y == 0 ? "-" : x / y + " " + x % y)
                + " " + (x << y) + " " + (x >> y) + " " + (x >>> y) + " " + (x & y) + " " + (x | y)
                + " " + (x ^ y) + " " + (x < y) + (x <= y) + (x > y) + (x >= y) + (x == y) + (x != y);
    }

    static String longs(long x, long y) {
        return (x + y) + " " + (x - y) + " " + x * y + " " + (y == 0 ? "-" : x / y + " " + x % y)
                + " " + (x << y) + " " + (x >> y) + " " + (x >>> y) + " " + (x & y) + " " + (x | y)
                + " " + (x ^ y) + " " + (x < y) + (x >= y) + (x == y);
    }

    static String floats(float x, float y) {
        return (x + y) + " " + (x - y) + " " + x * y + " " + x / y + " " + x % y
                + " " + (x < y) + (x <= y) + (x > y) + (x >= y) + (x == y);
    }

    static String doubles(double x, double y) {
        return (x + y) + " " + (x - y) + " " + x * y + " " + x / y + " " + x % y
                + " " + (x < y) + (x <= y) + (x > y) + (x >= y) + (x == y);
    }

    public static void main(String[] args) {
        for (int x : INTS) {
            System.out.println(-x + " " + (byte) x + " " + (short) x + " " + (int) (char) x + " "
                    + (long) x + " " + (float) x + " " + (double) x + " " + x / -1 + " " + x % -1
                    + " " + (long) (x + x) + " " + (x < 0) + (x <= 0) + (x > 0) + (x >= 0) + (x > 7));
            for (int y : INTS) {
                System.out.println(ints(x, y));
            }
        }
        for (long x : LONGS) {
            System.out.println(-x + " " + (int) x + " " + (long) (int) x + " " + (float) x + " " + (double) x);
            for (long y : LONGS) {
                System.out.println(longs(x, y));
            }
        }
        for (double x : DOUBLES) {
            float f = (float) x;
            System.out.println(-x + " " + -f + " " + (int) x + " " + (long) x + " " + (int) f + " "
                    + (long) f + " " + (double) f + " " + Math.round(x) + " " + Math.floor(x) + " "
                    + Math.ceil(x) + " " + Math.rint(x) + " " + Math.sqrt(x) + " " + Math.abs(x));
            System.out.println(StrictMath.sin(x) + " " + StrictMath.log(x) + " " + Math.atan2(x, 3) + " "
                    + Math.cbrt(x) + " " + Math.tanh(x) + " " + Math.pow(x, 2) + " " + Math.pow(1, x)
                    + " " + Math.fma(x, 0.1, 1) + " " + Math.fma(f, 0.1f, 1f));
            for (double y : DOUBLES) {
                System.out.println(doubles(x, y) + " " + floats(f, (float) y));
            }
        }
        // Math may differ from one VM to another in the last bit.
        for (double x = 0.1; x < 20; x *= 1.7) {
            System.out.println((float) Math.sin(x) + " " + (float) Math.cos(x) + " " + (float) Math.tan(x) + " "
                    + (float) Math.exp(x) + " " + (float) Math.log10(x) + " " + (float) Math.pow(x, 1.3));
        }
    }
}
