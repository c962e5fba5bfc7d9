package warm;

import java.io.OutputStream;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** Server FOLDER: Tomcat prints its port, and serves the shop on loopback until standard input ends. */
public final class Server {
    private static void deploy(Context context) {
        Tomcat.addServlet(context, "shop", new Shop()).addMapping("/shop");
        FilterDef filter = new FilterDef();
        filter.setFilterName("gate");
        filter.setFilter(new Gate());
        context.addFilterDef(filter);
        FilterMap mapping = new FilterMap();
        mapping.setFilterName("gate");
        mapping.addURLPattern("/*");
        context.addFilterMap(mapping);
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(args[0]);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        // By default one request in a hundred reconnects, which would decide the 99th percentile.
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        deploy(tomcat.addContext("", null));
        tomcat.start();
        System.out.println("port " + tomcat.getConnector().getLocalPort());
        System.in.transferTo(OutputStream.nullOutputStream());
        tomcat.stop();
        tomcat.destroy();
    }
}
