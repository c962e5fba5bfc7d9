package webapp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Runs hundreds of methods of the application's own loader: its libraries, a lambda and a proxy. */
@WebServlet("/order")
public class Order extends HttpServlet {
    /** Each deployment starts at zero. */
    private static int served;

    private static String throughXz(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        LZMA2Options options = new LZMA2Options(6);
        options.setDictSize(4096);
        try (OutputStream out = new XZOutputStream(packed, options)) {
            out.write(text.repeat(20).getBytes("UTF-8"));
        }
        return new String(new XZInputStream(new ByteArrayInputStream(packed.toByteArray())).readNBytes(text.length()), "UTF-8");
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Supplier<?> count = (Supplier<?>) Proxy.newProxyInstance(Order.class.getClassLoader(),
            new Class<?>[] {Supplier.class}, (proxy, method, arguments) -> ++served);
        JsonFactory factory = JsonFactory.builder().disable(JsonFactory.Feature.USE_THREAD_LOCAL_FOR_BUFFER_RECYCLING).build();
        try (JsonGenerator json = factory.createGenerator(response.getOutputStream())) {
            json.writeStartObject();
            json.writeObjectField("served", count.get());
            json.writeStringField("text", throughXz(request.getParameter("text")));
            json.writeEndObject();
        }
    }
}
