import java.io.*;
import java.lang.invoke.*;
import java.nio.file.*;

/** Reaches for what emvm leaves out. */
public class Outside {
    static native void absent();

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "native" -> absent();
            case "library" -> System.loadLibrary("absent");
            case "read" -> new FileInputStream("absent.txt");
            case "write" -> new FileOutputStream("written.txt");
            case "path" -> Files.readString(Path.of("absent.txt"));
            case "socket" -> new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress());
            case "channel" -> java.nio.channels.SocketChannel.open();
            case "process" -> new ProcessBuilder("true").start();
            case "methods" -> Outside.class.getMethod("toString");
            case "fields" -> Outside.class.getDeclaredFields();
            case "constructors" -> Error.class.getConstructors();
            case "generator" -> java.util.random.RandomGenerator.of("Random");
            case "stacks" -> Thread.getAllStackTraces();
            case "cipher" -> javax.crypto.Cipher.getInstance("AES");
            case "constructor" -> String.class.getConstructor(String.class);
            case "annotations" -> Outside.class.getAnnotations();
            case "proxy" -> java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
            case "handle" -> MethodHandles.lookup().findStatic(Outside.class, "absent", MethodType.methodType(void.class));
            case "serialize" -> new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new int[0]);
            case "url" -> Outside.class.getResource("Outside.class");
            case "module" -> java.util.logging.Logger.getGlobal();
            default -> throw new AssertionError(args[0]);
        }
    }
}
