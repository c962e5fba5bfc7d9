package programs;

/** When classes are initialised, in what order, and what follows a failure. */
public class Initialization {
    static int say(String text) {
        System.out.println(text);
        return text.length();
    }

    interface Quiet { int MARK = say("Quiet"); }
    interface Loud { int MARK = say("Loud"); default void noise() {} }
    static class Base { static int shared = say("Base"); static void hello() {} }
    static class Derived extends Base implements Quiet, Loud {
        static final String CONSTANT = "constant";
        static { say("Derived"); }
    }
    static class Ping { static int value = Pong.value + 1; }
    static class Pong { static int value = Ping.value + 10; }
    static class Broken { static int value = Integer.parseInt("broken"); }
    static class Child extends Broken {}
    static class Fatal {
        static { if (say("Fatal") > 0) throw new AssertionError("as it is"); }
    }
    static class Slow {
        static int value;
        static {
            for (int i = 0; i < 300_000; i++) {
                add();
            }
        }
        static void add() { value++; }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (ExceptionInInitializerError e) {
            say(e + " from " + e.getCause());
        } catch (Error e) {
            say(e.toString());
        }
    }

    public static void main(String[] args) throws Exception {
        say(Derived.CONSTANT + Derived.class.getSimpleName() + new Derived[1].length);
        Derived.hello();
        Class.forName("programs.Initialization$Derived", false, Initialization.class.getClassLoader());
        say("before new");
        new Derived();
        say("quiet " + Quiet.MARK + " " + Ping.value + " " + Pong.value);
        for (int i = 0; i < 2; i++) {
            attempt(() -> Broken.value++);
            attempt(Child::new);
            attempt(() -> new Fatal());
        }
        int[] seen = new int[1];
        Thread other = new Thread(() -> seen[0] = Slow.value);
        other.start();
        int value = Slow.value;
        other.join();
        say(value + " " + seen[0]);
    }
}
