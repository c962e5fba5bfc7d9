/** A loop that never calls out meets a class that another thread has only just loaded. */
public final class Overriding {
    public static class Base {
        int tag;

        int tag() {
            return 0;
        }
    }

    public static final class Late extends Base {
        public Late() {
            tag = 1;
        }

        @Override
        int tag() {
            return 1;
        }
    }

    private static final Base[] ITEMS = new Base[1024];

    private static int wrongCalls(Base[] items, int turns) {
        int wrong = items[0].tag();
        for (int i = 0; i < turns; i++) {
            Base item = items[i & 1023];
            wrong += item.tag & ~item.tag();
        }
        return wrong;
    }

    private static void override() {
        try {
            Thread.sleep(20);
            ITEMS[5] = (Base) Class.forName("Overriding$Late").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        java.util.Arrays.setAll(ITEMS, i -> new Base());
        Passes.run(args, out -> out.append(wrongCalls(ITEMS, 500)).append('\n'));
        new Thread(Overriding::override).start();
        System.out.println(wrongCalls(ITEMS, 200_000_000));
    }
}
