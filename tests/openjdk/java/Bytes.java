import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.*;
import java.util.function.LongSupplier;

/** Bytes ROUNDS: runs each case that often, and prints what the JVM says that one round allocates. */
public class Bytes implements Cloneable {
    static final int[] INTS = new int[100];
    static final String[] TEXTS = new String[10];
    static final String WIDE = "\u4e00".repeat(50);
    static final char[] CHARS = new char[64];
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(400);
    static final java.nio.IntBuffer SWAPPED = DIRECT.duplicate().order(ByteOrder.BIG_ENDIAN).asIntBuffer();
    static final byte[] RAW = new byte[300];
    static String text = "thirteen long";
    static long big = 1000;
    static Object sink;
    long a, b;
    byte c;

    static void object() { sink = new Bytes(); }
    static void unused() { new Bytes(); }
    static void chosen() { sink = new AbstractMap.SimpleEntry<>(big > 0 ? "a" : "b", new Bytes()); }
    static void primitives() { sink = new byte[13]; sink = new long[0]; sink = new char[(int) big]; }
    static void references() { sink = new String[7]; }
    static void nested() { sink = new int[3][5][7]; sink = new int[2][3][]; sink = new int[0][9]; }
    static void reflected() { sink = Array.newInstance(short.class, 21); }
    static void boxes() { sink = (int) big; sink = big; sink = 1.5 * big; sink = 0.5f; sink = (short) big; sink = (char) big; }
    static void smallBoxes() { sink = 127; sink = -128L; sink = 'a'; sink = true; }
    static void lambdas() { long own = big; sink = (LongSupplier) () -> own; sink = (LongSupplier) () -> 1; }
    static void joined() { sink = text + text; sink = text.concat(WIDE); }
    static void cloned() throws Exception { sink = INTS.clone(); sink = new Bytes().copy(); }
    Object copy() throws Exception { return super.clone(); }
    static void copies() { sink = Arrays.copyOf(INTS, 30); sink = Arrays.copyOfRange(TEXTS, 2, 6); }
    static void moved() { System.arraycopy(INTS, 1, INTS, 0, 99); System.arraycopy(TEXTS, 0, TEXTS, 5, 5); }
    static void chars() { text.getChars(0, 13, CHARS, 0); WIDE.getChars(10, 50, CHARS, 1); }
    static void buffers() { DIRECT.get(0, RAW); SWAPPED.get(0, INTS); }
    static void list() { List<String> all = new ArrayList<>(); for (int i = 0; i < 50; i++) all.add(text); sink = all; }
    static void builder() { sink = new StringBuilder().append(text).append(text).append(WIDE).toString(); }

    static void refused() {
        try {
            System.arraycopy(INTS, 0, INTS, 0, Integer.MAX_VALUE);
        } catch (IndexOutOfBoundsException expected) {
            sink = expected;
        }
        try {
            System.arraycopy(INTS, 0, sink = null, 0, 1);
        } catch (NullPointerException expected) {
            sink = expected;
        }
    }

    interface Case { void run() throws Exception; }

    static void measure(String name, int rounds, Case each) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 1; i < rounds; i++) each.run();
        long before = threads.getCurrentThreadAllocatedBytes();
        each.run();
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        System.out.println(name + " " + bytes);
    }

    public static void main(String[] args) throws Exception {
        int n = Integer.parseInt(args[0]);
        measure("boxes", n, Bytes::boxes);
        measure("buffers", n, Bytes::buffers);
        measure("builder", n, Bytes::builder);
        measure("chars", n, Bytes::chars);
        measure("chosen", n, Bytes::chosen);
        measure("cloned", n, Bytes::cloned);
        measure("copies", n, Bytes::copies);
        measure("joined", n, Bytes::joined);
        measure("lambdas", n, Bytes::lambdas);
        measure("list", n, Bytes::list);
        measure("moved", n, Bytes::moved);
        measure("nested", n, Bytes::nested);
        measure("object", n, Bytes::object);
        measure("primitives", n, Bytes::primitives);
        measure("references", n, Bytes::references);
        measure("reflected", n, Bytes::reflected);
        measure("smallBoxes", n, Bytes::smallBoxes);
        measure("unused", n, Bytes::unused);
        refused();
    }
}
