package programs;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** User class loaders. */
public class Loaders {
    public static class Plugin implements IntUnaryOperator {
        static int calls;

        public int applyAsInt(int x) {
            IntSupplier next = () -> ++calls;
            return x + next.getAsInt() + ("plugin " + x).length();
        }
    }

    static class Throwing {
        private Throwing() { throw new IllegalStateException("from the constructor"); }
    }

    static final String PLUGIN = "programs.Loaders$Plugin";

    /** Defines its own copy of Plugin. */
    static class Own extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(PLUGIN, bytes, 0, bytes.length);
        }
    }

    /** Has no parent, and so finds the program's classes itself. */
    static class Isolated extends ClassLoader {
        Isolated() { super("isolated", null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                if (in == null || name.endsWith("Box")) {
                    throw new ClassNotFoundException(name);
                }
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static class Needy implements IntUnaryOperator {
        public int applyAsInt(int x) {
            return x > 0 ? new Part().size : new Box().hashCode();
        }
    }

    static class Part { int size = 7; }
    static class Box {}

    static byte[] pluginBytes() throws IOException {
        try (InputStream in = Loaders.class.getResourceAsStream("Loaders$Plugin.class")) {
            return in.readAllBytes();
        }
    }

    static IntUnaryOperator make(Class<?> type) throws ReflectiveOperationException {
        return (IntUnaryOperator) type.getDeclaredConstructor().newInstance();
    }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        } catch (Exception | LinkageError e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = pluginBytes();
        Own loader = new Own();
        Class<?> copy = loader.define(bytes);
        for (int i = 0; i < 20; i++) {
            System.out.print(make(copy).applyAsInt(i) + " " + make(new Own().define(bytes)).applyAsInt(i) + " ");
        }
        System.out.println((copy == Plugin.class) + " " + (Class.forName(PLUGIN, true, loader) == copy)
                + (copy.getClassLoader() == loader) + (loader.getParent() == Loaders.class.getClassLoader()));
        attempt(() -> (Plugin) make(copy));
        attempt(() -> loader.define(bytes));
        IntUnaryOperator needy = make(new Isolated().loadClass("programs.Loaders$Needy"));
        attempt(() -> needy.applyAsInt(1));
        attempt(() -> needy.applyAsInt(0));
        attempt(() -> new Own().define(Arrays.copyOf(bytes, 100)));
        attempt(() -> Class.forName("programs.Absent"));
        attempt(() -> Class.forName("programs/Loaders"));
        attempt(() -> Class.forName("[[Ljava.lang.String;").getComponentType());
        attempt(() -> Throwing.class.getDeclaredConstructor().newInstance());
        attempt(() -> Integer.class.getConstructor());
        attempt(() -> Loaders.class.getResourceAsStream("/absent.txt"));
        attempt(() -> Arrays.toString(Thread.State.class.getEnumConstants()));
        for (Class<?> type : List.of(Plugin.class, Map.Entry.class, int[][].class, void.class, new Object() {}.getClass())) {
            System.out.println(type + " " + type.getSimpleName() + " " + type.getCanonicalName() + " "
                    + Modifier.toString(type.getModifiers()) + " " + type.getSuperclass() + " " + type.getPackageName()
                    + Arrays.toString(type.getInterfaces()) + type.getEnclosingClass());
        }
    }
}
