package programs;

import java.lang.ref.*;
import java.util.*;

/** The ends of the stack and of the heap, and references. It needs a small heap. */
public class Limits {
    static int down(int depth) {
        return down(depth + 1) + 1;
    }

    static int count(int depth) {
        return depth == 0 ? 0 : count(depth - 1) + 1;
    }

    synchronized void downLocked() {
        downLocked();
    }

    static void overflow(Runnable action) {
        try {
            action.run();
        } catch (StackOverflowError e) {
            System.out.println(e + " " + e.getStackTrace().length);
        }
    }

    static void fill(int size) {
        List<long[]> all = new ArrayList<>();
        try {
            while (true) {
                all.add(new long[size]);
            }
        } catch (OutOfMemoryError e) {
            all.clear();
            System.out.println(e.getClass());
        }
    }

    record Link(Link next, long value) {}

    static void chain() {
        for (Link last = null;;) {
            last = new Link(last, 1);
        }
    }

    /** One stale pointer to a late link would keep the heap full. */
    static void recover() {
        try {
            chain();
        } catch (OutOfMemoryError e) {
            System.out.println(new byte[1 << 20].length);
        }
    }

    /** A conservative collector may keep a few. */
    static void references() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> all = new ArrayList<>();
        Object kept = new Object();
        Reference<Object> strong = new WeakReference<>(kept, queue);
        for (int i = 0; i < 100; i++) {
            all.add(i % 2 == 0 ? new WeakReference<>(new Object(), queue) : new PhantomReference<>(new Object(), queue));
        }
        System.gc();
        for (int i = 0; i < 90; i++) {
            all.remove(queue.remove());
        }
        System.out.println(all.size() + " " + (strong.get() == kept));
        for (int i = 0; i < 200; i++) {
            all.add(new SoftReference<>(new byte[1 << 20]));
        }
        System.out.println("soft references gave way");
    }

    public static void main(String[] args) throws InterruptedException {
        Limits limits = new Limits();
        for (int i = 0; i < 3; i++) {
            overflow(() -> down(0));
            overflow(limits::downLocked);
        }
        Thread other = new Thread(() -> overflow(limits::downLocked));
        other.start();
        other.join();
        other = new Thread(null, () -> System.out.println(count(400_000)), "deep", 64 << 20);
        other.start();
        other.join();
        references();
        fill(100_000);
        fill(20);
        recover();
        try {
            System.out.println(new long[Integer.MAX_VALUE - 8].length);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
