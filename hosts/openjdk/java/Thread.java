package java.lang;

/** What EmProbe uses of Thread, so that any JDK can compile it for one with virtual threads. */
public class Thread {
    public static native Thread currentThread();

    static native Thread currentCarrierThread();
}
