import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** Meets the ends of the machine, of the heap and of a mapped file. */
public class Bounds {
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    static void touch(ByteBuffer buffer, int way) {
        switch (way) {
            case 0 -> buffer.get(9000);
            case 1 -> buffer.putLong(9001, 5);
            case 2 -> buffer.get(100, new byte[9000]);
            case 3 -> buffer.put(100, new byte[9001]);
            case 4 -> buffer.asIntBuffer().get(new int[3000]);
            case 5 -> INTS.compareAndSet(buffer, 9000, 0, 1);
            case 6 -> INTS.setVolatile(buffer, 9000, 1);
            default -> { int unused = (int) INTS.getVolatile(buffer, 9000); }
        }
    }

    static int faults(ByteBuffer buffer) {
        int count = 0;
        for (int way = 0; way < 8; way++) {
            try {
                touch(buffer, way);
            } catch (InternalError e) {
                count++;
            }
        }
        return count;
    }

    static void mapped(long milliseconds) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 16384);
            int before = 0;
            for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end;)
                before += faults(buffer);
            file.setLength(10);
            int cut = faults(buffer) + faults(buffer);
            file.setLength(16384);
            System.out.println(before + " " + cut + " " + faults(buffer));
        }
    }

    /** A collection would clear the weak reference, and a last try for room the soft one. */
    static void huge() {
        List<java.lang.ref.Reference<?>> references = new ArrayList<>();
        for (int i = 0; i < 100; i++)
            references.add(i % 2 == 0 ? new WeakReference<>(new Object()) : new SoftReference<>(new Object()));
        try {
            System.out.println(new long[1 << 30].length);
        } catch (OutOfMemoryError e) {
            System.out.println("cleared " + references.stream().filter(each -> each.get() == null).count());
        }
    }

    static void fill() {
        try {
            for (List<long[]> all = new ArrayList<>();;)
                all.add(new long[10_000]);
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }

    static void intern() {
        for (List<String> all = new java.util.LinkedList<>();;)
            all.add(("s" + all.size()).intern());
    }

    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        switch (args[0]) {
            case "mapped" -> mapped(Long.parseLong(args[1]));
            case "huge" -> huge();
            case "fill" -> fill();
            case "intern" -> intern();
            default -> System.out.println((runtime.maxMemory() >> 20) + " " + runtime.availableProcessors());
        }
    }
}
