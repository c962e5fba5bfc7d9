import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;

/**
 * Makes code hot while its classes are unloaded and redefined, on threads that come and go, and checks
 * every result. It is its own Java agent. Arguments: SEED ROUNDS, or SEED SECONDSs.
 */
public class Turmoil {
    static Instrumentation instrumentation;
    static byte[] bytes;
    static final List<WeakReference<Class<?>>> dropped = new ArrayList<>();

    /** Its versions differ in a constant, so a redefinition makes both methods obsolete. All give the same results. */
    public static class Work implements IntUnaryOperator {
        static int mix(int value) {
            return value % 3 == 0 ? value / 3 : value * 5 + "version-0".length() - 8;
        }

        @Override
        public int applyAsInt(int turns) {
            int sum = "version-0".length() - 9;
            for (int i = 0; i < turns; i++)
                sum += mix(i);
            return sum;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define() {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static int expected(int turns) {
        long all = (long) turns * (turns - 1) / 2, thirds = (turns + 2) / 3, ofThirds = thirds * (thirds - 1) / 2;
        return (int) (ofThirds + 5 * (all - 3 * ofThirds) + turns - thirds);
    }

    static void work(Class<?> type, int turns, int calls) throws Exception {
        IntUnaryOperator work = (IntUnaryOperator) type.getConstructor().newInstance();
        for (int i = 0; i < calls; i++) {
            if (work.applyAsInt(turns) != expected(turns))
                throw new AssertionError("a wrong result after " + i + " calls");
        }
    }

    static byte[] version(int number) throws Exception {
        return new String(bytes, "ISO-8859-1").replace("version-0", "version-" + number).getBytes("ISO-8859-1");
    }

    static Class<?> choose(Random random) throws Exception {
        int choice = random.nextInt(4);
        if (choice == 0)
            return Work.class;
        Class<?> type = choice == 1 ? MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass()
                                    : new Loader().define();
        dropped.add(new WeakReference<>(type));
        return type;
    }

    static ExecutorService threads(boolean virtual) throws Exception {
        return virtual && Runtime.version().feature() >= 21
            ? (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newCachedThreadPool();
    }

    static void round(Random random) throws Exception {
        Class<?> type = choose(random);
        /* HotSpot itself may garble a class that is retransformed while it is linked (JDK-8277444). */
        type.getConstructor().newInstance();
        int turns = 1 << random.nextInt(22), count = 1 << random.nextInt(6);
        int calls = Math.max(1, (1 << 18 + random.nextInt(6)) / turns / count);
        ExecutorService threads = threads(random.nextBoolean());
        List<Future<?>> results = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            results.add(threads.submit(() -> {
                work(type, turns, calls);
                return null;
            }));
        }
        for (int changes = type.isHidden() ? 0 : random.nextInt(3); changes > 0; changes--) {
            Thread.sleep(random.nextInt(10));
            if (random.nextBoolean())
                instrumentation.redefineClasses(new ClassDefinition(type, version(random.nextInt(10))));
            else
                instrumentation.retransformClasses(type);
        }
        if (random.nextInt(8) == 0)
            System.gc();
        for (Future<?> result : results)
            result.get();
        threads.shutdown();
        dropped.removeIf(reference -> reference.refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        bytes = Turmoil.class.getResourceAsStream("Turmoil$Work.class").readAllBytes();
        Random random = new Random(Long.parseLong(args[0]));
        long limit = Long.parseLong(args[1].replace("s", "")), start = System.nanoTime(), rounds = 0;
        while ((args[1].endsWith("s") ? (System.nanoTime() - start) / 1_000_000_000 : rounds) < limit) {
            round(random);
            rounds++;
        }
        /* The agent goes on reading counters meanwhile, since this thread is busy. */
        for (int tries = 0; tries < 300 && !dropped.isEmpty(); tries++) {
            work(Work.class, 1000, 10_000);
            System.gc();
            dropped.removeIf(reference -> reference.refersTo(null));
        }
        System.out.println(rounds + " rounds, " + dropped.size() + " classes kept alive");
    }
}
