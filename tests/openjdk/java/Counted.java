/** Methods whose counts are worked out by hand in counts.sh. Comments give each block's instructions. */
public class Counted {
    final int size;

    Counted(int size) { // 6
        this.size = size;
    }

    Counted(boolean big) { // 3, then 2 or 1, then 2
        this(big ? 100 : 1);
    }

    static int sum() { // 4, 11 tests of 3, 10 turns of 6, then 2
        int s = 0;
        for (int i = 0; i < 10; i++) s += i;
        return s;
    }

    static int countDown(int n) { // turns of 3 from offset 0, then 2
        do n--; while (n > 0);
        return n;
    }

    static int table(int k) { // 2, then 2 for a return and 1 for the addition
        switch (k) {
            case 0: return 10;
            case 1: case 2: return 20;
            case 3: k += 5;
            default: return k;
        }
    }

    static int lookUp(int k) { // 2, then 2
        switch (k) {
            case 1: return 1;
            case 1000: return 2;
            default: return 0;
        }
    }

    static int divide(int a, int b) { // 4, and a handler of 3
        try {
            return a / b;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int locked(Object lock, boolean fail) { // 6, then 4, and a handler of 5
        synchronized (lock) {
            if (fail) throw new IllegalStateException();
            return 1;
        }
    }

    static void overrun(int[] a) { // 2, then turns of 9, of which the last throws
        for (int i = 0; ; i++) a[i]++;
    }

    static void leave(boolean now) { // 2, 2, and a return that is never reached
        if (now) System.exit(0);
    }

    public static void main(String[] args) {
        new Counted(true);
        new Counted(false);
        for (int i = 0; i < 3; i++) sum();
        countDown(5);
        for (int k = 0; k < 5; k++) table(k);
        for (int k : new int[] {1, 1000, 7}) lookUp(k);
        divide(4, 2);
        divide(1, 0);
        locked(args, false);
        try {
            locked(args, true);
        } catch (IllegalStateException expected) {
        }
        try {
            overrun(new int[3]);
        } catch (ArrayIndexOutOfBoundsException expected) {
        }
        leave(true);
    }
}
