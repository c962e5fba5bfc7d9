/** Prints whether assertions are on, java.lang is open, and a new thread has a deep stack. */
public class Launched {
    static volatile boolean isDeep;

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        boolean asserts = false;
        assert asserts = true;
        Thread thread = new Thread(() -> isDeep = descend(500_000) > 0);
        thread.setUncaughtExceptionHandler((failed, overflow) -> {});
        thread.start();
        thread.join();
        System.out.println(asserts + " " + String.class.getDeclaredField("value").trySetAccessible() + " " + isDeep);
    }
}
