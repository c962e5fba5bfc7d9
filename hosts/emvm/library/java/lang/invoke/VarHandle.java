package java.lang.invoke;

import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Objects;
import jdk.internal.emvm.Unsupported;
import jdk.internal.misc.Unsafe;

/**
 * Replaces the JDK's VarHandle, for the atomic and concurrent classes. The linker turns each call
 * into one of these methods, with a primitive value as the bits of a long. Every access is volatile.
 * Like bytecode, the types of a call's arguments are trusted.
 */
public final class VarHandle {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final Class<?> holder;
    private final Class<?> type;
    private final char letter;
    private final long offset;
    private final boolean isStatic;
    /** The size of an array's element, or 0 for a field. */
    private final int scale;
    /** The elements that one value takes. */
    private final int span;
    private final boolean isSwapped;

    private VarHandle(Class<?> holder, Class<?> type, long offset, boolean isStatic, int scale,
            int span, boolean isSwapped) {
        this.holder = holder;
        this.type = type;
        this.letter = type.isPrimitive() ? type.descriptorString().charAt(0) : 'L';
        this.offset = offset;
        this.isStatic = isStatic;
        this.scale = scale;
        this.span = span;
        this.isSwapped = isSwapped;
    }

    static VarHandle ofField(Class<?> holder, String name, Class<?> type, boolean isStatic) {
        long offset = UNSAFE.objectFieldOffset(holder, name);
        return new VarHandle(holder, type, offset, isStatic, 0, 0, false);
    }

    static VarHandle ofElements(Class<?> array) {
        return new VarHandle(array, array.getComponentType(), UNSAFE.arrayBaseOffset(array), false,
                UNSAFE.arrayIndexScale(array), 1, false);
    }

    static VarHandle ofBytes(Class<?> view, ByteOrder order) {
        return new VarHandle(byte[].class, view.getComponentType(), Unsafe.ARRAY_BYTE_BASE_OFFSET,
                false, 1, UNSAFE.arrayIndexScale(view), order == ByteOrder.BIG_ENDIAN);
    }

    public Class<?> varType() {
        return type;
    }

    public VarHandle withInvokeExactBehavior() {
        return this;
    }

    public static void fullFence() {
        UNSAFE.fullFence();
    }

    public static void acquireFence() {
        UNSAFE.loadFence();
    }

    public static void loadLoadFence() {
        UNSAFE.loadFence();
    }

    public static void releaseFence() {
        UNSAFE.storeFence();
    }

    public static void storeStoreFence() {
        UNSAFE.storeFence();
    }

    private long place(Object base, int index, boolean asObject) {
        if (asObject != (letter == 'L')) {
            throw Unsupported.error("boxing by a VarHandle", holder.getName());
        }
        if (!isStatic) {
            Objects.requireNonNull(base);
        }
        if (scale == 0) {
            return offset;
        }
        int limit = Array.getLength(base) - span + 1;
        if (span == 1 && (index < 0 || index >= limit)) {
            throw new ArrayIndexOutOfBoundsException(
                    "Index " + index + " out of bounds for length " + limit);
        }
        return offset + (long) Objects.checkIndex(index, limit) * scale;
    }

    private Object checked(Object base, Object value) {
        if (scale != 0 && value != null && base.getClass() != Object[].class
                && !base.getClass().getComponentType().isInstance(value)) {
            throw new ArrayStoreException();
        }
        return value;
    }

    Object getObject(Object base, int index) {
        return UNSAFE.getReferenceVolatile(base, place(base, index, true));
    }

    void setObject(Object base, int index, Object value) {
        UNSAFE.putReferenceVolatile(base, place(base, index, true), checked(base, value));
    }

    Object compareAndExchangeObject(Object base, int index, Object expected, Object value) {
        long place = place(base, index, true);
        return UNSAFE.compareAndExchangeReference(base, place, expected, checked(base, value));
    }

    boolean compareAndSetObject(Object base, int index, Object expected, Object value) {
        return compareAndExchangeObject(base, index, expected, value) == expected;
    }

    Object getAndSetObject(Object base, int index, Object value) {
        return UNSAFE.getAndSetReference(base, place(base, index, true), checked(base, value));
    }

    /** Between a value and its form in memory, either way. */
    private long ordered(long bits) {
        if (!isSwapped) {
            return bits;
        }
        long reversed = Long.reverseBytes(bits);
        return letter == 'C' ? reversed >>> 48 : reversed >> (64 - 8 * span);
    }

    long getBits(Object base, int index) {
        long place = place(base, index, false);
        return ordered(switch (letter) {
            case 'I', 'F' -> UNSAFE.getIntVolatile(base, place);
            case 'J', 'D' -> UNSAFE.getLongVolatile(base, place);
            case 'S' -> UNSAFE.getShortVolatile(base, place);
            case 'C' -> UNSAFE.getCharVolatile(base, place);
            default -> UNSAFE.getByteVolatile(base, place);
        });
    }

    void setBits(Object base, int index, long value) {
        long place = place(base, index, false);
        long bits = ordered(value);
        switch (letter) {
            case 'I', 'F' -> UNSAFE.putIntVolatile(base, place, (int) bits);
            case 'J', 'D' -> UNSAFE.putLongVolatile(base, place, bits);
            case 'S', 'C' -> UNSAFE.putShortVolatile(base, place, (short) bits);
            default -> UNSAFE.putByteVolatile(base, place, (byte) bits);
        }
    }

    long compareAndExchangeBits(Object base, int index, long expected, long value) {
        long place = place(base, index, false);
        long from = ordered(expected);
        long to = ordered(value);
        return ordered(switch (letter) {
            case 'I', 'F' -> UNSAFE.compareAndExchangeInt(base, place, (int) from, (int) to);
            case 'J', 'D' -> UNSAFE.compareAndExchangeLong(base, place, from, to);
            case 'S' -> UNSAFE.compareAndExchangeShort(base, place, (short) from, (short) to);
            case 'C' -> UNSAFE.compareAndExchangeChar(base, place, (char) from, (char) to);
            default -> UNSAFE.compareAndExchangeByte(base, place, (byte) from, (byte) to);
        });
    }

    boolean compareAndSetBits(Object base, int index, long expected, long value) {
        return compareAndExchangeBits(base, index, expected, value) == expected;
    }

    private long update(Object base, int index, char operator, long operand) {
        while (true) {
            long old = getBits(base, index);
            long value = switch (operator) {
                case '+' -> sum(old, operand);
                case '|' -> old | operand;
                case '&' -> old & operand;
                case '^' -> old ^ operand;
                default -> operand;
            };
            if (compareAndSetBits(base, index, old, value)) {
                return old;
            }
        }
    }

    private long sum(long x, long y) {
        return switch (letter) {
            case 'F' -> Float.floatToRawIntBits(
                    Float.intBitsToFloat((int) x) + Float.intBitsToFloat((int) y));
            case 'D' -> Double.doubleToRawLongBits(
                    Double.longBitsToDouble(x) + Double.longBitsToDouble(y));
            default -> x + y;
        };
    }

    long getAndSetBits(Object base, int index, long value) {
        return update(base, index, '=', value);
    }

    long getAndAddBits(Object base, int index, long value) {
        return update(base, index, '+', value);
    }

    long getAndBitwiseOrBits(Object base, int index, long value) {
        return update(base, index, '|', value);
    }

    long getAndBitwiseAndBits(Object base, int index, long value) {
        return update(base, index, '&', value);
    }

    long getAndBitwiseXorBits(Object base, int index, long value) {
        return update(base, index, '^', value);
    }
}
