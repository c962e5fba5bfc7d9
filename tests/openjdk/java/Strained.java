import java.util.*;
import java.util.concurrent.CyclicBarrier;

/** Usage: Strained CASE. Programs at the edge of what a JVM has. */
public class Strained {
    static final List<long[]> kept = new ArrayList<>();
    static int depth;

    static void down() {
        depth++;
        down();
    }

    static Object made;
    static void allocating() {
        depth++;
        made = new int[1]; made = new int[2]; made = new int[3]; made = new int[4];
        made = new int[5]; made = new int[6]; made = new int[7]; made = new int[8];
        allocating();
    }

    static void guarded() {
        depth++;
        try {
            guarded();
        } finally {
            depth--;
        }
    }

    static int overflow(Runnable recursion) {
        depth = 0;
        try {
            recursion.run();
        } catch (StackOverflowError expected) {
            // The depth is the result.
        }
        return depth;
    }

    static int work(int n) {
        return n + 1;
    }

    static void crowd() throws Exception {
        CyclicBarrier gate = new CyclicBarrier(1500);
        for (int i = 0; i < gate.getParties(); i++) {
            new Thread(() -> {
                try {
                    gate.await();
                    for (int n = 0; n < 10_000; ) n = work(n);
                    gate.await();
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }).start();
        }
    }

    /** It goes through intrinsics, boxing, joined strings and exceptions often enough for C2. */
    static void library() {
        Map<String, Integer> counts = new TreeMap<>();
        for (int i = 0; i < 30_000; i++) {
            String word = new StringBuilder().append("w").append(i % 977).toString();
            counts.merge(word.toUpperCase(Locale.ROOT), Math.max(i, word.indexOf('7')), Integer::sum);
            try {
                depth += Arrays.copyOf(word.toCharArray(), 2)[i % 3];
            } catch (ArrayIndexOutOfBoundsException e) {
                depth += Integer.bitCount(i);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "depth" -> System.out.println(Math.max(overflow(Strained::down), overflow(Strained::down)));
            case "allocating" -> System.out.println(Math.max(overflow(Strained::allocating), overflow(Strained::allocating)));
            case "finally" -> {
                int skipped = 0;
                for (int i = 0; i < 30; i++) skipped += overflow(Strained::guarded);
                System.out.println(skipped);
            }
            case "leak" -> {
                while (true) kept.add(new long[1000]);
            }
            case "crowd" -> crowd();
            case "churn" -> {
                for (int i = 0; i < 17_000; i++) {
                    Thread thread = new Thread(null, () -> work(0), "short", 300_000 + i % 7);
                    thread.start();
                    thread.join();
                }
            }
            case "library" -> library();
            default -> work(0);
        }
    }
}
