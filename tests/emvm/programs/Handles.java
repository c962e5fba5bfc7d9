package programs;

import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.nio.*;
import java.util.*;
import java.util.function.*;

/** Method handles, VarHandles, call sites and hidden classes. */
public class Handles {
    interface Named { default String name() { return "default"; } }
    static class Parent implements Named { public String toString() { return "parent"; } }
    static class Child extends Parent {
        static final Lookup LOOKUP = lookup();
        static long total;
        volatile int count;
        double real;
        Object link;

        public String toString() { return "child"; }
    }
    static class Late {
        static { System.out.println("initialised"); }
        static int value = 5;
    }
    public static class Hidden implements IntSupplier {
        public int getAsInt() {
            try {
                return classData(lookup(), "_", Integer.class) + secret();
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
    }
    interface Action { Object run() throws Throwable; }

    static final Lookup LOOKUP = lookup();

    private static int secret() { return 100; }
    static int add(int a, int b) { return a + b; }
    static boolean isBelow(int a, int b) { return a < b; }
    static int divide(int a, int b) { return a / b; }
    static String mixed(byte a, double b, long c, float d, char e, Object f, short g, boolean h, double i, long j,
                        float k, int l) {
        return "" + a + b + c + d + e + f + g + h + i + j + k + l;
    }

    static MethodHandle own(String name) throws ReflectiveOperationException {
        return LOOKUP.unreflect(Arrays.stream(Handles.class.getDeclaredMethods())
            .filter(method -> method.getName().equals(name)).findAny().get());
    }

    static void attempt(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass());
        }
    }

    static void direct() throws Throwable {
        MethodType text = methodType(String.class);
        Child child = new Child();
        attempt(() -> (String) LOOKUP.findVirtual(Parent.class, "toString", text).invokeExact((Parent) child));
        attempt(() -> Child.LOOKUP.findSpecial(Parent.class, "toString", text, Child.class).invoke(child));
        attempt(() -> LOOKUP.findVirtual(Named.class, "name", text).invoke(child));
        attempt(() -> LOOKUP.findVirtual(Named.class, "toString", text).invoke(child));
        attempt(() -> LOOKUP.findVirtual(Named.class, "name", text).invoke((Named) null));
        attempt(() -> LOOKUP.findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("made"));
        attempt(() -> ((int[]) LOOKUP.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);
        attempt(() -> LOOKUP.findVirtual(Parent.class, "absent", text));
        attempt(() -> LOOKUP.findStatic(Parent.class, "toString", text));
        attempt(() -> LOOKUP.findGetter(Child.class, "count", long.class));
        attempt(() -> publicLookup().findStatic(Handles.class, "secret", methodType(int.class)));
        attempt(() -> (long) own("add").invokeExact(1, 2));
        attempt(() -> (long) own("add").invoke((short) 1, Integer.valueOf(2)));
        attempt(() -> own("mixed").invokeWithArguments((byte) -1, 2.5, 3L, 4f, 'e', "f", (short) -7, true, 9.0, 10L, 11f, 12));
        attempt(() -> LOOKUP.revealDirect(own("add")));
        attempt(() -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("programs.Handles"));
        MethodHandle late = LOOKUP.findStaticGetter(Late.class, "value", int.class);
        System.out.println("not yet");
        System.out.println((int) late.invokeExact());
    }

    /** After 127 calls, the JDK generates a class for each handle. */
    static void combined() throws Throwable {
        MethodHandle add = own("add");
        MethodHandle safe = catchException(own("divide"), ArithmeticException.class,
                                           dropArguments(constant(int.class, -1), 0, ArithmeticException.class));
        MethodHandle choice = guardWithTest(own("isBelow"), filterArguments(add, 1, insertArguments(add, 0, 5)), safe);
        MethodHandle sum = countedLoop(identity(int.class), null, add);
        MethodHandle spread = permuteArguments(choice, choice.type(), 1, 0).asSpreader(int[].class, 2);
        MutableCallSite site = new MutableCallSite(add);
        MethodHandle changing = site.dynamicInvoker();
        SwitchPoint point = new SwitchPoint();
        MethodHandle switched = point.guardWithTest(add, safe);
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += (int) choice.invokeExact(i % 11, i % 7) + (int) sum.invokeExact(i % 5);
            total += (int) spread.invokeExact(new int[] {i % 3, i}) + (int) changing.invokeExact(i, 3);
            total += (int) switched.invokeExact(i, 9);
            if (i == 15_000) {
                site.setTarget(safe);
                SwitchPoint.invalidateAll(new SwitchPoint[] {point});
            }
        }
        System.out.println(total + " " + MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, add).applyAsInt(2, 3));
        CallSite made = LambdaMetafactory.metafactory(LOOKUP, "applyAsInt", methodType(IntBinaryOperator.class),
                                                      add.type(), add, add.type());
        System.out.println(((IntBinaryOperator) made.getTarget().invokeExact()).applyAsInt(4, 5));
    }

    static void variables() throws Throwable {
        VarHandle count = LOOKUP.findVarHandle(Child.class, "count", int.class);
        VarHandle real = LOOKUP.findVarHandle(Child.class, "real", double.class);
        VarHandle link = LOOKUP.findVarHandle(Child.class, "link", Object.class);
        VarHandle total = LOOKUP.findStaticVarHandle(Child.class, "total", long.class);
        VarHandle bytes = arrayElementVarHandle(byte[].class);
        VarHandle longs = byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        VarHandle ints = byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
        Child child = new Child();
        byte[] array = new byte[16];
        ByteBuffer buffer = ByteBuffer.allocateDirect(8);
        Runnable work = () -> {
            for (int i = 0; i < 20_000; i++) {
                count.getAndAdd(child, 1);
                real.getAndAdd(child, 0.5);
                total.getAndBitwiseXor((long) i * i);
                bytes.getAndAdd(array, i % 3, (byte) 1);
                ints.getAndAdd(buffer, 4, 3);
            }
        };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        System.out.println(child.count + " " + child.real + " " + Child.total + " " + (long) longs.get(array, 1) + " "
                           + buffer.getInt(4) + " " + link.compareAndExchange(child, null, "set") + link.getAcquire(child));
        attempt(() -> count.get("wrong"));
        attempt(() -> bytes.get(array, 16));
        attempt(() -> link.getAndAdd(child, 1));
        attempt(() -> longs.getVolatile(array, 1));
        attempt(() -> (long) count.withInvokeExactBehavior().get(child));
        attempt(() -> count.toMethodHandle(VarHandle.AccessMode.GET_AND_SET).invoke(child, 1));
    }

    static void hidden() throws Throwable {
        byte[] bytes = Handles.class.getResourceAsStream("Handles$Hidden.class").readAllBytes();
        Class<?> type = LOOKUP.defineHiddenClassWithClassData(bytes, 23, true, Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(type.isHidden() + " " + type.getNestHost() + " " + type.getName().split("/")[0] + " "
                           + ((IntSupplier) type.getConstructor().newInstance()).getAsInt());
        attempt(() -> Class.forName(type.getName()));
    }

    public static void main(String[] args) throws Throwable {
        direct();
        combined();
        variables();
        hidden();
    }
}
