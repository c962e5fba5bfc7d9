package programs;

/** The exceptions that the VM throws, handlers, and stack traces. */
public class Exceptions {
    static int zero;
    static Object nothing;
    int field;

    static class Resource implements AutoCloseable {
        public void close() { throw new IllegalStateException("close"); }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (NullPointerException e) {
            // HotSpot explains these in its message.
            System.out.println(e.getClass() + " at " + e.getStackTrace()[0]);
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    @SuppressWarnings("finally")
    static int unwind(int depth) {
        int kept = depth;
        try {
            kept = depth == 0 ? 1 / zero : unwind(depth - 1);
        } catch (ArithmeticException e) {
            if (depth < 2) {
                throw e;
            }
            return kept * 10;
        } finally {
            System.out.println("finally " + kept);
        }
        return kept;
    }

    static void nested() {
        try (Resource resource = new Resource()) {
            java.util.List.of(1).forEach(n -> Integer.parseInt("x" + n));
        } catch (NumberFormatException e) {
            throw new RuntimeException("outer", e);
        }
    }

    static int pick(int[] array, int index) {
        return array[index];
    }

    public static void main(String[] args) {
        attempt(() -> zero = 1 / zero);
        attempt(() -> zero = (int) (1L % zero));
        attempt(() -> ((Exceptions) nothing).field++);
        attempt(() -> nothing.toString());
        attempt(() -> ((Runnable) nothing).run());
        attempt(() -> zero = ((int[]) nothing).length);
        attempt(() -> { throw null; });
        attempt(() -> { synchronized (nothing) { zero = 0; } });
        attempt(() -> nothing = (String) (Object) 1);
        attempt(() -> (new long[2])[-1]++);
        attempt(() -> nothing = new int[zero - 1]);
        attempt(() -> nothing = new int[0][zero - 2]);
        attempt(() -> ((Object[]) new String[1])[0] = 1);
        attempt(() -> System.arraycopy(new int[2], 1, new int[5], 0, 2));
        attempt(() -> System.arraycopy(new String[2], 0, new Object[5], -1, 2));
        attempt(() -> System.arraycopy(new int[1], 0, new String[1], 0, 1));
        attempt(() -> System.arraycopy("text", 0, new int[1], 0, 1));
        attempt(() -> nothing = (Runnable) (Object) new Exceptions());
        attempt(() -> "abc".charAt(3));
        attempt(() -> new Object().notify());
        System.out.println(unwind(3));
        try {
            nested();
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
        int caught = 0;
        int[] array = new int[999];
        for (int i = 0; i < 100_000; i++) {
            try {
                caught += pick(array, i % 1000);
            } catch (ArrayIndexOutOfBoundsException e) {
                caught++;
            }
        }
        System.out.println(caught);
        nested();
    }
}
