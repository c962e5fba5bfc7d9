import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ThreadFactory;

/** Usage: Racers THREADS CALLS [virtual]. The threads call one method at the same time. */
public class Racers {
    static int twice(int n) {
        return n + n;
    }

    static void race(CyclicBarrier gate, int calls) {
        try {
            gate.await();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        for (int i = 0; i < calls; i++) {
            twice(i);
            if (i % 100_000 == 0) Thread.yield();
        }
    }

    /** Ids that are 64 apart would all meet in one stripe, if stripes went by id alone. */
    static Thread spacedOut(Runnable work) {
        for (int i = 1; i < 64; i++) new Thread();
        return new Thread(work);
    }

    static ThreadFactory virtual() throws Exception {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }

    public static void main(String[] args) throws Exception {
        CyclicBarrier gate = new CyclicBarrier(Integer.parseInt(args[0]));
        ThreadFactory factory = args.length > 2 ? virtual() : Racers::spacedOut;
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < gate.getParties())
            threads.add(factory.newThread(() -> race(gate, Integer.parseInt(args[1]))));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
    }
}
