package java.lang;

import java.lang.reflect.Array;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;
import jdk.internal.vm.annotation.Stable;

/**
 * What probes call. The agent defines it in java.base, where every loader and module can see it and
 * HotSpot honours its annotations, and sets its fields. The numbers are those of probes.h. Probes
 * call only native methods, since any other might have probes itself.
 *
 * <p>Compiled code takes a switch that is not zero as a constant: a probe that is off leaves no code
 * behind, and one that is on counts until its code is flushed.
 *
 * <p>C1 adds the operand stack of what it inlines to the caller's frame, so expressions are shallow.
 */
public final class EmProbe {
    private static final int CHUNK_BITS = 14;
    private static final int IN_CHUNK = (1 << CHUNK_BITS) - 1;
    private static final int CHUNKS = 256;
    private static final int STRIPES = 8192;
    private static final byte WAITING = 0;
    private static final byte ON = 1;
    private static final byte OFF = 2;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /**
     * The offsets of a thread's stripe number, and of the object that has it from JDK 19 on. For
     * those JDKs, embed.sh makes a second form of this class, with the lines marked "holder". A
     * virtual thread has no holder, and counts in its carrier's stripe. The carrier is not simply
     * asked for every time, since compiled code can keep the current thread and not the carrier.
     */
    private static final long STRIPE;

    private static final long HOLDER;

    static {
        Class<?> holder = Class.forName(Thread.class.getModule(), "java.lang.Thread$FieldHolder");
        STRIPE = UNSAFE.objectFieldOffset(holder == null ? Thread.class : holder, "stackSize");
        HOLDER = holder == null ? 0 : UNSAFE.objectFieldOffset(Thread.class, "holder");
    }

    /** By id, in chunks that the agent adds as it needs them. */
    @Stable private static final byte[][] switches = new byte[CHUNKS][];

    /** By chunk and stripe: the address of its counters, which are outside the heap. */
    @Stable private static final long[][] stripes = new long[CHUNKS][];

    private static boolean isWindowOpen;

    /** Where a Class has HotSpot's own record of it, and where that has its "layout helper". */
    @Stable private static long klassAt;

    @Stable private static long layoutAt;

    private static final long STRING_VALUE = UNSAFE.objectFieldOffset(String.class, "value");

    private EmProbe() {}

    @ForceInline
    @Hidden
    public static void count(int id) {
        // holder: Object holder = UNSAFE.getReference(Thread.currentThread(), HOLDER);
        // holder: if (holder == null) holder = UNSAFE.getReference(Thread.currentCarrierThread(), HOLDER);
        int stripe = (int) UNSAFE.getLong(Thread.currentThread(), STRIPE) & STRIPES - 1;
        long address = stripes[id >>> CHUNK_BITS][stripe] + (id & IN_CHUNK) * 8L;
        long count = UNSAFE.getLong(null, address) + 1;
        UNSAFE.putLong(null, address, count);
    }

    @ForceInline
    @Hidden
    public static void hit(int id) {
        if (switches[id >>> CHUNK_BITS][id & IN_CHUNK] == ON) {
            // A call of count would make a larger frame, and more work for HotSpot's compilers.
            // holder: Object holder = UNSAFE.getReference(Thread.currentThread(), HOLDER);
            // holder: if (holder == null) holder = UNSAFE.getReference(Thread.currentCarrierThread(), HOLDER);
            int stripe = (int) UNSAFE.getLong(Thread.currentThread(), STRIPE) & STRIPES - 1;
            long address = stripes[id >>> CHUNK_BITS][stripe] + (id & IN_CHUNK) * 8L;
            long count = UNSAFE.getLong(null, address) + 1;
            UNSAFE.putLong(null, address, count);
        }
    }

    @ForceInline
    @Hidden
    public static void sample(int id) {
        if (isWindowOpen) {
            hit(id);
        }
    }

    /** A checkpoint counts once, and then switches itself off. */
    @ForceInline
    @Hidden
    public static void reach(int id) {
        if (switches[id >>> CHUNK_BITS][id & IN_CHUNK] == WAITING) {
            reachFirst(id);
        }
    }

    @DontInline
    @Hidden
    private static void reachFirst(int id) {
        count(id);
        switches[id >>> CHUNK_BITS][id & IN_CHUNK] = OFF;
    }

    /** A native thread that joins the JVM runs Thread's constructor on itself, with no holder yet. */
    @ForceInline
    @Hidden
    private static boolean hasStripe() {
        // holder: if (UNSAFE.getReference(Thread.currentThread(), HOLDER) == null)
        // holder:     return UNSAFE.getReference(Thread.currentCarrierThread(), HOLDER) != null;
        return true;
    }

    /** Counter 0 has no probe. It holds how many intrinsics the thread is within. */
    @ForceInline
    @Hidden
    private static long depthAddress() {
        // holder: Object holder = UNSAFE.getReference(Thread.currentThread(), HOLDER);
        // holder: if (holder == null) holder = UNSAFE.getReference(Thread.currentCarrierThread(), HOLDER);
        return stripes[0][(int) UNSAFE.getLong(Thread.currentThread(), STRIPE) & STRIPES - 1];
    }

    @ForceInline
    @Hidden
    public static void mute(int change) {
        if (!hasStripe()) {
            return;
        }
        long address = depthAddress();
        long depth = UNSAFE.getLong(null, address) + change;
        UNSAFE.putLong(null, address, depth);
    }

    @ForceInline
    @Hidden
    public static void hitInJdk(int id) {
        if (switches[id >>> CHUNK_BITS][id & IN_CHUNK] == ON && hasStripe() && UNSAFE.getLong(null, depthAddress()) == 0) {
            count(id);
        }
    }

    @ForceInline
    @Hidden
    public static void sampleInJdk(int id) {
        if (isWindowOpen) {
            hitInJdk(id);
        }
    }

    // The rest is for meters. Each gets the id of the bytes allocated; that of the bytes copied is next.

    /** Only C2 inlines this and sizeOf. In C1, each copy would make the frame larger. */
    @Hidden
    private static void add(int id, long bytes) {
        if (hasStripe() && UNSAFE.getLong(null, depthAddress()) == 0) {
            // holder: Object holder = UNSAFE.getReference(Thread.currentThread(), HOLDER);
            // holder: if (holder == null) holder = UNSAFE.getReference(Thread.currentCarrierThread(), HOLDER);
            int stripe = (int) UNSAFE.getLong(Thread.currentThread(), STRIPE) & STRIPES - 1;
            long address = stripes[id >>> CHUNK_BITS][stripe] + (id & IN_CHUNK) * 8L;
            UNSAFE.putLong(null, address, UNSAFE.getLong(null, address) + bytes);
        }
    }

    /**
     * Of a class, the size of an instance, with flags in the low bits. Of an array it is negative: the
     * lowest byte is the logarithm of an element's size, and the third is the size of the header.
     */
    @ForceInline
    @Hidden
    private static int layoutOf(Class<?> type) {
        return UNSAFE.getInt(null, UNSAFE.getLong(type, klassAt) + layoutAt);
    }

    @ForceInline
    @Hidden
    private static long contentOf(Object object, int layout) {
        return layout < 0 ? (long) Array.getLength(object) << (layout & 0xFF) : layout & -8;
    }

    @Hidden
    private static long sizeOf(Object object) {
        int layout = layoutOf(object.getClass());
        return contentOf(object, layout) + (layout < 0 ? (layout >> 16 & 0xFF) + 7 : 0) & -8;
    }

    @Hidden
    public static void newOf(Class<?> type, int id) {
        add(id, layoutOf(type) & -8);
    }

    @Hidden
    public static void newElementOf(Object array, int id) {
        mute(1);
        Class<?> type = array.getClass().getComponentType();
        mute(-1);
        newOf(type, id);
    }

    @Hidden
    public static void made(Object object, int id) {
        add(id, sizeOf(object));
    }

    /** The arrays at each depth of a new one are all alike. */
    @Hidden
    public static void madeNested(Object array, int id) {
        for (long count = 1; array != null; ) {
            add(id, count * sizeOf(array));
            count *= Array.getLength(array);
            array = count > 0 && array instanceof Object[] rows ? rows[0] : null;
        }
    }

    /** The small values are boxed once and for all. */
    @Hidden
    public static void boxed(Object box, int id) {
        long value = box instanceof Integer number ? number.intValue()
                : box instanceof Long number ? number.longValue()
                : box instanceof Short number ? number.shortValue()
                : ((Character) box).charValue();
        if (value != (byte) value) {
            made(box, id);
        }
    }

    @Hidden
    public static void joined(Object text, int id) {
        if (text instanceof String) {
            add(id, sizeOf(text) + sizeOf(UNSAFE.getReference(text, STRING_VALUE)));
        }
    }

    @Hidden
    public static void cloned(Object copy, int id) {
        if (copy != null) {
            made(copy, id);
            add(id + 1, contentOf(copy, layoutOf(copy.getClass())));
        }
    }

    /** The copy has yet to check its arguments. */
    @Hidden
    public static void copyInto(Object array, int length, int id) {
        int layout = array == null ? 0 : layoutOf(array.getClass());
        if (layout < 0 && length > 0 && length <= Array.getLength(array)) {
            add(id + 1, (long) length << (layout & 0xFF));
        }
    }

    @Hidden
    public static void copyBytes(long bytes, int id) {
        if (bytes > 0) {
            add(id + 1, bytes);
        }
    }
}
