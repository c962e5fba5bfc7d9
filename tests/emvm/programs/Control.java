package programs;

import java.util.Arrays;

/** Switches, arrays, fields, and expressions that shuffle the operand stack. */
public class Control {
    static long total;
    static volatile byte flag;
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    float f;
    long j;
    volatile double d;

    static int dense(int x) {
        switch (x) {
            case -1: return 10;
            case 0: case 1: x += 100;
            case 2: return x;
            case 4: break;
            default: return -x;
        }
        return 44;
    }

    static String sparse(int x) {
        return switch (x) {
            case Integer.MIN_VALUE -> "least";
            case 0, 1000 -> "round";
            case 77 -> "odd";
            case Integer.MAX_VALUE -> "most";
            default -> "other";
        };
    }

    static int named(String name) {
        return 1 + switch (name) {
            case "Aa" -> 1;
            case "BB" -> 2;
            default -> {
                int sum = 0;
                for (char letter : name.toCharArray()) {
                    sum += letter;
                }
                yield sum;
            }
        };
    }

    static double many(int a, long b, float c, double d, byte e, char f, Object g, short h, boolean i,
            long j, double k, int l, int m, int n, int o, int p, int q, float r, long s) {
        return a + b + c + d + e + f + g.hashCode() + h + (i ? j : k) + l * m - n * o + p / q + r * s;
    }

    static void shuffle() {
        int x = 3;
        int y = x++ + x++ * (x = x * 2) - x-- + (x += 1000);
        long[] longs = {1, 2, 3};
        int[] ints = {4, 5, 6};
        int at = 0;
        long old = longs[at++]++ + (longs[at] += 5) + (ints[at = 2] = ints[at - 1]--) + total++;
        Control self = new Control();
        long both = (self.j += old) + self.i++ + ++self.j + (long) (self.d = self.f = 2.5f);
        self.b += 200;
        self.c -= 1;
        self.s = (short) 40000;
        self.z ^= true;
        flag -= 3;
        System.out.println(x + " " + y + " " + old + " " + both + Arrays.toString(longs) + Arrays.toString(ints));
        System.out.println(self.z + " " + self.b + " " + (int) self.c + " " + self.s + " " + self.d + " " + flag);
    }

    static void arrays() {
        int[][][] cube = new int[2][3][];
        cube[1][2] = new int[] {7, 8};
        double[][] grid = new double[3][2];
        grid[2][1] = 0.5;
        Object[] all = {cube, grid, new boolean[] {true}, new byte[] {-1}, new char[] {'\uffff'},
            new short[] {-2}, new float[] {1f}, new String[0][4], cube[1][2].clone()};
        System.out.println(Arrays.deepToString(all).replace('\uffff', '!'));
        for (Object array : all) {
            System.out.println(array.getClass().getName() + (array instanceof Object[])
                    + (array instanceof Cloneable) + (array instanceof CharSequence[][]));
        }
        int[] moved = {1, 2, 3, 4, 5};
        System.arraycopy(moved, 0, moved, 1, 4);
        System.out.println(Arrays.toString(moved));
    }

    public static void main(String[] args) {
        for (int x : new int[] {Integer.MIN_VALUE, -2, -1, 0, 1, 2, 3, 4, 5, 77, 1000, Integer.MAX_VALUE}) {
            System.out.println(dense(x) + sparse(x));
        }
        System.out.println(named("Aa") + " " + named("BB") + " " + named("C#"));
        outer:
        for (int i = 0; i < 300; i++) {
            for (int j = 0; ; j++) {
                if (j > i) {
                    continue outer;
                }
                total += many(i, j, 1, 2, (byte) -3, 'x', "g", (short) 4, i > 9, 5, 6, 7, 8, 9, 1, 8, 2, 1.5f, j);
                if (i * j == 62_500) {
                    break outer;
                }
            }
        }
        shuffle();
        arrays();
    }
}
