import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Obeys a command on each line of its input, and answers each with a line. */
public class Puppet {
    public static class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int turns) { // 9 instructions, and 9 a turn
            int sum = 0;
            for (int i = 0; i < turns; i++) sum += i;
            return sum;
        }
    }

    static class Loader extends ClassLoader {
        IntUnaryOperator plugin(byte[] bytes) throws Exception {
            return (IntUnaryOperator) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    static final List<IntUnaryOperator> plugins = new ArrayList<>();
    static volatile long spins;
    static Thread spinner;

    static int load(int count) throws Exception {
        byte[] bytes = Puppet.class.getResourceAsStream("Puppet$Plugin.class").readAllBytes();
        for (int i = 0; i < count; i++) {
            plugins.add(new Loader().plugin(bytes));
            plugins.get(i).applyAsInt(100);
        }
        return count;
    }

    static int drop() {
        plugins.clear();
        System.gc();
        return 0;
    }

    static void spin() {
        while (true) spins++;
    }

    static long startSpinning() {
        spinner = new Thread(Puppet::spin);
        spinner.setDaemon(true);
        spinner.start();
        return 0;
    }

    static Object field(Class<?> owner, String name) throws Exception {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(null);
    }

    /** How many ids have ever been given out. */
    static long ids() throws Exception {
        long ids = 0;
        for (byte[] chunk : (byte[][]) field(Class.forName("java.lang.EmProbe"), "switches"))
            for (int i = 0; chunk != null && i < chunk.length; i++) ids += chunk[i] != 0 ? 1 : 0;
        return ids;
    }

    /** The hits of all probes in the stripe where the spinner counts, while it makes a million turns. */
    static long hitsWhileSpinning() throws Exception {
        long before = spinnersHits();
        for (long end = spins + 1_000_000; spins < end; ) Thread.sleep(1);
        return spinnersHits() - before;
    }

    static Object member(Object object, String name) throws Exception {
        var field = object.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(object);
    }

    static long spinnersHits() throws Exception {
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field(sun.misc.Unsafe.class, "theUnsafe");
        long[] stripes = ((long[][]) field(Class.forName("java.lang.EmProbe"), "stripes"))[0];
        Object owner = Runtime.version().feature() < 19 ? spinner : member(spinner, "holder");
        int stripe = ((Long) member(owner, "stackSize")).intValue();
        long hits = 0;
        for (int id = 0; id < 512; id++) hits += unsafe.getLong(stripes[stripe] + id * 8);
        return hits;
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            System.out.println(switch (words[0]) {
                case "load" -> load(Integer.parseInt(words[1]));
                case "drop" -> drop();
                case "ids" -> ids();
                case "spin" -> startSpinning();
                case "spins" -> spins;
                case "hits" -> hitsWhileSpinning();
                case "threads" -> Thread.activeCount();
                case "exit" -> { System.exit(7); yield 0; }
                default -> throw new IllegalArgumentException(line);
            });
        }
    }
}
