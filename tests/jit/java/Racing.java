import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Compiled loops must see volatile stores, keep monitors, and leave when told to. */
public final class Racing {
    private static final int TURNS = 20_000;

    private static volatile boolean isDone;
    private static int published;
    private final AtomicLong atomic = new AtomicLong();
    private final ConcurrentHashMap<Integer, Integer> table = new ConcurrentHashMap<>();
    private final AtomicReference<Racing> latest = new AtomicReference<>();
    private int byMethod;
    private int byBlock;

    private static int spin() {
        while (!isDone) {
        }
        return published;
    }

    private synchronized void add() {
        byMethod++;
    }

    private void count() {
        for (int i = 0; i < TURNS; i++) {
            add();
            atomic.incrementAndGet();
            table.merge(i & 7, 1, Integer::sum);
            latest.set(this);
            synchronized (atomic) {
                byBlock++;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Passes.run(args, out -> {
            Racing racing = new Racing();
            isDone = false;
            published = 0;
            Thread spinner = new Thread(() -> out.append(spin()));
            Thread counter = new Thread(racing::count);
            spinner.start();
            counter.start();
            racing.count();
            counter.join();
            published = 42;
            isDone = true;
            spinner.join();
            out.append(" " + racing.byMethod + " " + racing.byBlock + " " + racing.atomic + " " + racing.table);
            out.append(racing.latest.compareAndSet(racing, null)).append('\n');
        });
    }
}
