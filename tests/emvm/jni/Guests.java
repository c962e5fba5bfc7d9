import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Native threads with bad manners, and corners of JNI. guests.c has the native methods. */
public class Guests {
    static class Base {
        int number = 7;
    }

    static class Hiding extends Base {
        static int number = 8;
    }

    static final Semaphore calls = new Semaphore(0);
    static final WeakReference<?>[] made = new WeakReference<?>[400_000];

    static native void visit(int manner);
    static native int keepSome(int count, int every);
    static native int churn(int turns);
    static native void lockInOrder(Object[] objects);
    static native int field(Object object, boolean isStatic);

    static void called() {
        calls.release();
    }

    static Object make(int index) {
        Object object = new Object();
        made[index] = new WeakReference<>(object);
        return object;
    }

    /** How many of those that native code still holds are alive; or -1 if most of the others are too. */
    static int survivors(int every) {
        int kept = 0, others = 0;
        System.gc();
        for (int i = 0; i < made.length; i++) {
            if (made[i].get() != null && i % every == 0)
                kept++;
            else if (made[i].get() != null)
                others++;
        }
        return others < made.length / 100 ? kept : -1;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("guests");
        if (args[0].equals("references")) {
            System.out.println("kept=" + keepSome(made.length, 400));
        } else if (args[0].equals("churn")) {
            System.out.println("turns=" + churn(500));
        } else if (args[0].equals("monitors")) {
            Object[] objects = java.util.stream.Stream.generate(Object::new).limit(1000).toArray();
            Thread locker = new Thread(() -> {
                lockInOrder(objects);
                System.out.println("held=" + java.util.Arrays.stream(objects).filter(Thread::holdsLock).count());
            });
            locker.start();
        } else if (args[0].equals("field")) {
            System.out.println(field(new Hiding(), false) + "/" + field(new Hiding(), true));
        } else {
            visit(List.of("deaf", "vanishing", "late", "locking").indexOf(args[0]));
            calls.acquire();
            System.gc();
            synchronized (Guests.class) {
                System.out.println("calls=" + (1 + calls.availablePermits()));
            }
        }
    }
}
