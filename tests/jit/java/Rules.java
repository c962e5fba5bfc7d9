/** Rules of the JVM specification that every tier must keep. Odd comes from Assemble. */
public final class Rules {
    /** The tests delete its class file. */
    static final class Missing {
    }

    private static final Object LOCK = new Object();
    private static int entered;
    private static int left;

    private static String narrow(int x) {
        return Odd.returnedZ(x) + " " + Odd.returnedB(x) + " " + Odd.returnedC(x) + " " + Odd.returnedS(x)
            + " " + Odd.plainZ(x) + " " + Odd.plainB(x) + " " + Odd.plainC(x) + " " + Odd.plainS(x)
            + " " + Odd.sharedZ(x) + " " + Odd.sharedB(x) + " " + Odd.sharedC(x) + " " + Odd.sharedS(x)
            + " " + Odd.element(new boolean[1], x) + " " + Odd.element(new byte[1], x) + "\n";
    }

    private static String test(Object object) {
        try {
            return (object instanceof Missing) + " " + ((Missing) object == null);
        } catch (NoClassDefFoundError e) {
            return "missing";
        }
    }

    private static String misnamed() {
        try {
            return "called " + Odd.misnamed();
        } catch (IncompatibleClassChangeError e) {
            return "incompatible";
        }
    }

    /** Its handlers first run at the stack's very end. */
    private static void descend(int depth) {
        synchronized (LOCK) {
            entered++;
            try {
                if (depth > 0)
                    descend(depth - 1);
            } finally {
                left++;
            }
        }
    }

    private static String overflow() {
        try {
            descend(Integer.MAX_VALUE);
        } catch (StackOverflowError e) {
            return "skipped " + (entered - left) + ", locked " + Thread.holdsLock(LOCK);
        }
        return "no end";
    }

    public static void main(String[] args) throws Exception {
        Passes.run(args, out -> {
            for (int x : new int[] {0, 1, 2, 3, -2, 0x180, 0x18000})
                out.append(narrow(x));
            out.append(test(null) + " " + test(LOCK) + " " + test(null) + " " + misnamed() + "\n");
            descend(50);
        });
        System.out.println(overflow());
    }
}
