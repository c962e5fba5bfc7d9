import java.lang.management.ManagementFactory;

/** Reaches for what emvm leaves out. */
public class Outside {
    static native void absent();

    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "native" -> absent();
            case "library" -> System.loadLibrary("absent");
            case "stop" -> Thread.currentThread().stop();
            case "suspend" -> Thread.currentThread().suspend();
            case "deadlocks" -> ManagementFactory.getThreadMXBean().findMonitorDeadlockedThreads();
            case "recorder" -> new jdk.jfr.Recording().start();
            default -> throw new AssertionError(args[0]);
        }
    }
}
