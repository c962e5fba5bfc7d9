package programs;

import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;
import java.util.stream.*;

/** Reflection, annotations, generics, proxies, serialization and StackWalker. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME) @Inherited @Repeatable(Tags.class)
    @interface Tag { String value() default "none"; }

    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Tags { Tag[] value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Values { long big(); double real(); Class<?> type(); Thread.State state(); int[] list(); Tag tag(); }

    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE)
    @interface Use { int value(); }

    @Tag("a") @Tag("é😀")
    static class Base<T extends Comparable<T>> {
        @Values(big = 1L << 40, real = 0.5, type = int[].class, state = Thread.State.NEW, list = {1, 2}, tag = @Tag)
        protected Map<String, ? super @Use(1) List<T>> map;
        private static final int CONSTANT = 7;
        volatile byte small = -3;

        <E extends Exception> @Use(2) T pick(@Tag("first") T a, T... rest) throws E, IOException { return a; }

        private static long widen(long a, double b, Object c) { return a + (long) b + c.hashCode(); }

        void fail() { throw new IllegalStateException("inside"); }
    }

    static class Derived extends @Use(3) Base<String> {
        class Inner { Inner(@Tag int x) {} }

        @Override void fail() { throw new UnsupportedOperationException("overridden"); }
    }

    sealed interface Shape permits Circle, Square {}
    record Circle(@Tag double radius, List<String> names) implements Shape, Serializable {}
    enum Square implements Shape { SMALL, LARGE {} }

    interface Greeter {
        String greet(String name, int times) throws IOException;
        default String twice(String name) throws IOException { return greet(name, 2); }
    }

    static class Node implements Serializable {
        Node next;
        transient int restored;
        final Object value;

        Node(Object value) { this.value = value; }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            restored = 42;
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void attempt(Callable<?> action) {
        try {
            show(action.call());
        } catch (Throwable e) {
            show(e.getClass(), e instanceof IllegalArgumentException ? null : e.getCause());
        }
    }

    static void describe(Class<?> type) {
        show(type.toGenericString(), type.getModifiers(), type.getSimpleName(), type.getCanonicalName(),
             type.getGenericSuperclass(), type.getAnnotatedSuperclass(), type.getInterfaces(), type.getDeclaringClass(),
             type.getEnclosingMethod(), type.getNestHost(), type.getPermittedSubclasses(), type.isRecord(),
             type.getEnumConstants(), type.getAnnotationsByType(Tag.class), type.getModule().getName(), type.getSigners());
        if (type.getClassLoader() == null) {
            return;
        }
        Stream.of(type.getDeclaredFields())
            .forEach(f -> show(f.toGenericString(), f.getAnnotatedType(), f.getAnnotations().length));
        Stream.<Executable>concat(Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
            .sorted(Comparator.comparing(Object::toString))
            .forEach(m -> show(m.toGenericString(), m.getParameters(), m.getParameterAnnotations(),
                               m.getAnnotatedReturnType(), m.isSynthetic()));
    }

    /** After 15 calls, the JDK generates a class for each method or constructor. */
    static void invoke() throws Exception {
        Method widen = Base.class.getDeclaredMethod("widen", long.class, double.class, Object.class);
        Method fail = Base.class.getDeclaredMethod("fail");
        Constructor<Node> make = Node.class.getDeclaredConstructor(Object.class);
        for (int round = 0; round < 2; round++) {
            attempt(() -> widen.invoke(null, (byte) 1, 'a', "x"));
            attempt(() -> widen.invoke(null, 1.0, 2, "x"));
            attempt(() -> widen.invoke(null, 1));
            attempt(() -> fail.invoke(new Derived()));
            attempt(() -> fail.invoke("wrong"));
            attempt(() -> fail.invoke(null));
            long sum = 0;
            for (int i = 0; i < 3000; i++) {
                sum += (Long) widen.invoke(null, i, 1f, make.newInstance(i).value);
            }
            show(sum);
        }
        attempt(() -> Number.class.getConstructor().newInstance());
        attempt(() -> String.class.getDeclaredField("value").get(""));
        attempt(() -> String.class.getDeclaredField("value").trySetAccessible());
        Field small = Base.class.getDeclaredField("small");
        Field radius = Circle.class.getDeclaredField("radius");
        radius.setAccessible(true);
        attempt(() -> small.getDouble(new Derived()));
        attempt(() -> { small.setInt(new Derived(), 1); return null; });
        attempt(() -> { radius.set(new Circle(1, null), 2.0); return null; });
        attempt(() -> Base.class.getDeclaredField("CONSTANT").get(null));
        Object grid = Array.newInstance(short.class, 2, 3);
        Array.setByte(Array.get(grid, 1), 2, (byte) -5);
        show(grid, Array.getLong(Array.get(grid, 1), 2));
        attempt(() -> Array.getByte(Array.get(grid, 1), 2));
        attempt(() -> Array.get(grid, 2));
    }

    static void proxy() throws Exception {
        InvocationHandler handler = (self, method, args) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(self, method, args);
            }
            if (args[0] == null) {
                throw new InterruptedException("undeclared");
            }
            return ((String) args[0]).repeat((Integer) args[1]);
        };
        Greeter greeter = (Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(),
                                                           new Class<?>[] {Greeter.class, Runnable.class}, handler);
        int length = 0;
        for (int i = 0; i < 3000; i++) {
            length += greeter.twice("ab").length();
        }
        show(length, Proxy.isProxyClass(greeter.getClass()));
        attempt(() -> greeter.greet(null, 1));
    }

    static void serialize() throws Exception {
        Node node = new Node(new Object[] {new Circle(2, List.of("a")), Square.LARGE, new TreeMap<>(Map.of(1, 2L)),
                                           (Supplier<String> & Serializable) () -> "a lambda"});
        node.next = node;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(node);
        }
        Node copy = (Node) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        Object[] values = (Object[]) copy.value;
        show(Arrays.hashCode(bytes.toByteArray()), copy.next == copy, copy.restored, values[0], values[1], values[2],
             ((Supplier<?>) values[3]).get());
    }

    static Object walk(int depth) {
        if (depth > 0) {
            return walk(depth - 1);
        }
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        return List.of(walker.getCallerClass(), walker.walk(Stream::count), walker.walk(frames -> frames.skip(100)
            .map(f -> f + " " + f.getMethodType() + " " + f.getByteCodeIndex()).toList()));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> type : List.of(Base.class, Derived.class, Derived.Inner.class, Shape.class, Circle.class,
                                     Square.LARGE.getClass(), Local.class, new Object() {}.getClass(), Tag.class,
                                     int[][].class, Map.Entry[].class, void.class)) {
            describe(type);
        }
        Values values = Base.class.getDeclaredField("map").getAnnotation(Values.class);
        show(values.big(), values.real(), values.type(), values.state(), values.list(), values.tag());
        Stream.of(Circle.class.getRecordComponents())
            .forEach(c -> show(c, c.getGenericType(), c.getAccessor(), c.getAnnotations()));
        show(Reflection.class.getDeclaredClasses().length, Reflection.class.getNestMembers().length);
        invoke();
        proxy();
        serialize();
        attempt(() -> Reflection.class.getDeclaredMethod("walk", int.class).invoke(null, 100));
    }
}
