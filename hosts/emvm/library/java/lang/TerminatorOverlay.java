package java.lang;

/** Ends the program in order, with its shutdown hooks and the EM's reports, when a signal comes. */
final class TerminatorOverlay implements Runnable {
    private static native int awaitSignal();

    public static void setup() {
        ThreadGroup system = Thread.currentThread().getThreadGroup().getParent();
        Thread thread = new Thread(system, new TerminatorOverlay(), "Signal Dispatcher");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        Shutdown.exit(128 + awaitSignal());
    }
}
