package programs;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Threads, monitors and java.util.concurrent. The output does not depend on the schedule. */
public class Threads {
    static int guarded;
    static volatile boolean stop;
    private Integer slot;

    static synchronized void add(int depth) {
        if (depth > 0) {
            add(depth - 1);
        } else {
            guarded++;
        }
    }

    synchronized void put(int value) throws InterruptedException {
        while (slot != null) {
            wait();
        }
        slot = value;
        notifyAll();
    }

    synchronized int take() throws InterruptedException {
        while (slot == null) {
            wait();
        }
        int value = slot;
        slot = null;
        notifyAll();
        return value;
    }

    synchronized void fail() {
        throw new IllegalStateException();
    }

    static void contend(ExecutorService pool) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        long[] locked = new long[1];
        LongAdder adder = new LongAdder();
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        Queue<int[]> queue = new ConcurrentLinkedQueue<>();
        ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
        CyclicBarrier barrier = new CyclicBarrier(4);
        Callable<Integer> work = () -> {
            barrier.await();
            for (int i = 0; i < 20_000; i++) {
                add(2);
                lock.lock();
                locked[0]++;
                lock.unlock();
                adder.increment();
                map.merge(i % 3, 1, Integer::sum);
                queue.add(new int[100]);
                own.get()[0] += queue.remove().length;
            }
            return own.get()[0];
        };
        for (Future<Integer> result : pool.invokeAll(Collections.nCopies(4, work))) {
            System.out.println(result.get());
        }
        System.out.println(guarded + " " + locked[0] + " " + adder + " " + map);
    }

    static void handOver(ExecutorService pool) throws Exception {
        Threads box = new Threads();
        pool.submit(() -> {
            for (int i = 1; i <= 200; i++) {
                box.put(i);
            }
            return null;
        });
        int sum = 0;
        for (int i = 0; i < 200; i++) {
            sum += box.take();
        }
        try {
            box.fail();
        } catch (IllegalStateException e) {
            System.out.println(sum + " " + Thread.holdsLock(box));
        }
        synchronized (box) {
            box.wait(1);
            Thread blocked = new Thread(() -> { synchronized (box) { guarded++; } });
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
        }
    }

    static void interrupt(Callable<?> blocks) throws Exception {
        FutureTask<?> task = new FutureTask<>(blocks);
        Thread thread = new Thread(task);
        System.out.print(thread.getState() + " ");
        thread.start();
        while (thread.getState() == Thread.State.RUNNABLE) {
            Thread.yield();
        }
        thread.interrupt();
        thread.join();
        try {
            task.get();
        } catch (ExecutionException e) {
            System.out.println(e.getCause() + " " + thread.getState() + thread.isAlive());
        }
    }

    /** The thread that joins gets a copy of the exception, if a public constructor can make one. */
    static void failInPool(RuntimeException failure) {
        Runnable fail = () -> { throw failure; };
        ForkJoinTask<?> task = new ForkJoinPool(1).submit(fail);
        while (!task.isDone()) {
            Thread.yield();
        }
        try {
            task.join();
        } catch (RuntimeException e) {
            System.out.println(e + ", from " + e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        contend(pool);
        handOver(pool);
        System.out.println(CompletableFuture.supplyAsync(() -> 6, pool).thenApply(n -> n * 7).get());
        pool.shutdown();
        System.out.println(LongStream.range(0, 100_000).parallel().map(n -> n * n).sum());
        failInPool(new IllegalStateException("takes a cause"));
        failInPool(new ArithmeticException("takes nothing"));
        failInPool(new UnknownFormatConversionException("takes only text"));
        interrupt(() -> new Threads().take());
        interrupt(() -> new LinkedBlockingQueue<>().take());
        interrupt(() -> { Thread.sleep(Long.MAX_VALUE); return null; });

        Thread failing = new Thread(() -> { throw new Error("lost"); }, "failing");
        failing.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + e));
        failing.start();
        failing.join();

        Thread daemon = new Thread(LockSupport::park);
        daemon.setDaemon(true);
        daemon.start();
        Thread main = Thread.currentThread();
        new Thread(() -> {
            while (!stop || main.isAlive()) {
                Thread.onSpinWait();
            }
            System.out.println("after main");
        }).start();
        System.out.println(main);
        stop = true;
    }
}
