/** Holds System.out, for which a second thread waits, until it has read a byte. */
public class Stuck {
    static void enter() {
        synchronized (System.out) {}
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> enter(), "two\nlines");
        other.setDaemon(true);
        synchronized (System.out) {
            other.start();
            while (other.getState() != Thread.State.BLOCKED)
                Thread.sleep(1);
            Thread main = Thread.currentThread();
            new Thread(() -> {
                while (!main.getStackTrace()[0].getMethodName().equals("readBytes"))
                    Thread.yield();
                new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true).println("ready");
            }).start();
            System.in.read();
        }
        System.out.println("went on");
    }
}
