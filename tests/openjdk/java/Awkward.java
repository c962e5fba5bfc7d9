import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/** Usage: Awkward CALLS [LOADER:]CLASS... Calls each run(int), by reflection, with 0, 1, 0... */
public class Awkward {
    public static class Locks {
        public static int run(int n) {
            synchronized (Locks.class) {
                while (n > 0) n -= Math.abs(n);
                if (n < 0) Thread.yield();
            }
            return 1;
        }
    }

    public static class Deep {
        public static int run(int n) {
            int[][][][][][][][] array = new int[1][1][1][1][1][1][1][1];
            if (n > 0 && array.length > 0) array[0][0][0][0][0][0][0][0]++;
            return array.length;
        }
    }

    /** Its handlers run where there is no stack left for a probe. */
    public static class Overflow {
        static void descend() {
            synchronized (Overflow.class) {
                try {
                    descend();
                } finally {
                    Thread.onSpinWait();
                }
            }
        }

        public static int run(int n) {
            try {
                descend();
                return 0;
            } catch (StackOverflowError expected) {
                return 1;
            }
        }
    }

    public static class Finalized {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {}

        public static int run(int n) {
            return 1;
        }
    }

    /** Defines classes itself, and asks the boot loader only for the names that it allows. */
    static class Picky extends ClassLoader {
        final Predicate<String> allows;

        Picky(Predicate<String> allows) {
            this.allows = allows;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (allows.test(name)) return Class.forName(name, false, null);
            try {
                byte[] bytes = Files.readAllBytes(Path.of("classes", name + ".class"));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name);
            }
        }
    }

    static Class<?> find(String word) throws Exception {
        String[] parts = word.split(":");
        return switch (parts[0]) {
            case "java" -> new Picky(name -> name.startsWith("java.")).loadClass(parts[1]);
            case "sandbox" -> new Picky("java.lang.Object"::equals).loadClass(parts[1]);
            default -> Class.forName(word);
        };
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i < args.length; i++) {
            try {
                Method run = find(args[i]).getMethod("run", int.class);
                int sum = 0;
                for (int call = Integer.parseInt(args[0]); call > 0; call--) sum += (Integer) run.invoke(null, call % 2);
                System.out.println(sum);
            } catch (LinkageError e) {
                System.out.println(e.getClass().getSimpleName());
            }
        }
    }
}
