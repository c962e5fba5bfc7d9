package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;
import jdk.internal.vm.annotation.Stable;

/**
 * What probes call. The agent defines it in java.base, where every loader and module can see it and
 * HotSpot honours its annotations, and sets its fields. The numbers are those of probes.h.
 *
 * <p>Compiled code takes a probe's switch as a constant, since neither of its values is zero: a probe
 * that is off leaves no code behind, and one that is on counts until its code is flushed.
 */
public final class EmProbe {
    private static final int CHUNK_BITS = 14;
    private static final int MAX_PROBES = 1 << 22;
    private static final int THREAD_SLOTS = 8192;
    private static final byte ON = 1;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** Thread.getId() could be overridden, by a method that has probes. */
    private static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");

    /** By id, in chunks that the agent adds as it needs them. */
    @Stable private static final byte[][] switches = new byte[MAX_PROBES >> CHUNK_BITS][];

    /** By thread id: the address of that thread's counters, which are outside the heap. */
    private static final long[] stripes = new long[THREAD_SLOTS];

    private static boolean isWindowOpen;

    private EmProbe() {}

    @ForceInline
    @Hidden
    public static void sample(int id) {
        if (isWindowOpen) {
            hit(id);
        }
    }

    @ForceInline
    @Hidden
    public static void hit(int id) {
        if (switches[id >>> CHUNK_BITS][id & (1 << CHUNK_BITS) - 1] == ON) {
            count(id);
        }
    }

    @ForceInline
    @Hidden
    private static void count(int id) {
        int slot = (int) UNSAFE.getLong(Thread.currentThread(), THREAD_ID) & THREAD_SLOTS - 1;
        long address = stripes[slot] + id * 8L;
        UNSAFE.putLong(null, address, UNSAFE.getLong(null, address) + 1);
    }
}
