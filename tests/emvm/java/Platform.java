import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.net.http.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.random.RandomGenerator;
import javax.crypto.Cipher;
import javax.imageio.ImageIO;

/** Something from each of many modules of the JDK. It works in the current folder. */
public class Platform {
    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void files() throws Exception {
        Path folder = Files.createTempDirectory(Path.of(""), "é");
        try (WatchService watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Path file = Files.writeString(folder.resolve("a b"), "mapped");
            try (FileChannel channel = FileChannel.open(file)) {
                show(watcher.take().pollEvents().get(0).context(), channel.map(FileChannel.MapMode.READ_ONLY, 0, 6).get(5));
            }
        }
        try (var zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
            show(Files.readString(Files.writeString(zip.getPath("inside"), "zipped")));
        }
        Process process = new ProcessBuilder("sh", "-c", "echo child; exit 3").start();
        show(process.inputReader().readLine(), process.waitFor());
    }

    static void network() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                exchange.getRequestBody().transferTo(out);
            }
        });
        server.start();
        URI address = new URI("http", null, server.getAddress().getHostString(), server.getAddress().getPort(), "/", null, null);
        show(HttpClient.newHttpClient().send(HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofString("echo")).build(),
                                             HttpResponse.BodyHandlers.ofString()).body());
        server.stop(0);
    }

    static void others() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        Cipher cipher = Cipher.getInstance("AES");
        cipher.init(Cipher.ENCRYPT_MODE, new javax.crypto.spec.SecretKeySpec(new byte[16], "AES"));
        show(signature.verify(signed), cipher.doFinal(), RandomGenerator.of("L64X128MixRandom").getClass());
        show(String.format(Locale.GERMANY, "%,.2f %tB", 1234.5, java.time.LocalDate.of(2020, 3, 1)), "語".getBytes("EUC-JP"));
        show(javax.xml.xpath.XPathFactory.newInstance().newXPath()
                 .evaluate("sum(//b)", new org.xml.sax.InputSource(new StringReader("<a><b>1</b><b>2</b></a>"))));
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        ImageIO.write(new java.awt.image.BufferedImage(4, 4, 1), "png", image);
        show(Arrays.hashCode(image.toByteArray()), java.sql.Timestamp.class.getClassLoader().getName(),
             Object.class.getResource("Object.class"), ModuleLayer.boot().modules().size(),
             java.util.logging.Logger.getLogger("a").getParent().getLevel());
        show(ManagementFactory.getPlatformMBeanServer().getAttribute(new javax.management.ObjectName("java.lang:type=Runtime"), "SpecVersion"),
             ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() > 0);
    }

    public static void main(String[] args) throws Exception {
        files();
        network();
        others();
    }
}
