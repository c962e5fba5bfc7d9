import java.util.*;

/** The base of tests/emprof/limits.sh, which edits it. */
public class Ledger {
    static final int[] ROW = new int[1000];
    static Object kept;

    static int sum() {
        int sum = 0;
        for (int i = 0; i < ROW.length; i++) sum += ROW[i] * 3 + i;
        return sum;
    }

    static void shift() {
        for (int i = 1; i < ROW.length; i++) ROW[i - 1] = ROW[i];
    }

    static void note() {
        kept = new byte[16];
    }

    static void drain() {
        List<String> queue = new LinkedList<>();
        for (int i = 0; i < 20_000; i++) queue.add("x");
        while (!queue.isEmpty()) queue.remove(0);
    }

    static boolean isKnown(Collection<String> names, String name) {
        return names.contains(name);
    }

    static void lookUp(int count) {
        Collection<String> names = new HashSet<>();
        for (int i = 0; i < count; i++) if (!isKnown(names, Integer.toString(i))) names.add(Integer.toString(i));
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) {
            sum();
            shift();
            note();
        }
        drain();
        lookUp(Integer.getInteger("names", 2000));
    }
}
