package apps;

import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.nio.file.Files;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Redeploy WEBAPP TIMES: Tomcat, on loopback, deploys an application and then redeploys it that often. */
public final class Redeploy {
    private static void get(Tomcat tomcat, String path) throws Exception {
        URL url = new URL("http", "127.0.0.1", tomcat.getConnector().getLocalPort(), path);
        HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
        int status = connection.getResponseCode();
        try (InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] bytes = body == null ? new byte[0] : body.readAllBytes();
            System.out.println(status + " " + path + (status == 200 ? " " + new String(bytes, "UTF-8") : ""));
        }
    }

    private static void serve(Tomcat tomcat, String webapp, int round) throws Exception {
        Context context = tomcat.addWebapp("/shop", webapp);
        for (int i = 0; i < 3; i++)
            get(tomcat, "/shop/order?text=round+" + round + "+request+" + i);
        tomcat.getHost().removeChild(context);
        get(tomcat, "/shop/order");
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(Files.createTempDirectory("tomcat").toString());
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        System.setProperty("tomcat.util.scan.StandardJarScanFilter.jarsToSkip", "*.jar");
        tomcat.getHost();
        tomcat.start();
        for (int round = 0; round <= Integer.parseInt(args[1]); round++)
            serve(tomcat, args[0], round);
        tomcat.stop();
        tomcat.destroy();
        for (int i = 0; i < 5; i++) {
            System.gc();
            Thread.sleep(50);
        }
    }
}
