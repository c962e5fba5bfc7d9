import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Usage: Redeploy CLASSES [thread]. Calls a method 20 times, unloads its class, and loads it anew. */
public class Redeploy {
    public static class App {
        public static void serve() {}
    }

    int size = 1;

    int size() {
        return size;
    }

    static void deploy(String classes, int calls) throws Exception {
        var loader = new URLClassLoader(new URL[] {Path.of(classes).toUri().toURL()}, null);
        var serve = loader.loadClass("Redeploy$App").getMethod("serve");
        serve.setAccessible(true);
        for (int i = 0; i < calls; i++) serve.invoke(null);
    }

    static int total(Redeploy counted, int turns) {
        int sum = 0;
        for (int i = 0; i < turns; i++) sum += i % 100_000 == 0 ? counted.size() : 0;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 10; i++) {
            deploy(args[0], 2);
            System.gc();
            Thread.sleep(20);
        }
        deploy(args[0], 0);
        for (int i = 0; i < 100; i++) total(new Redeploy(), 1_000_000);
        if (args.length > 1) new Thread().start();
    }
}
