package warm;

import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** GET searches a catalogue, and POST prices an order. Both speak JSON. */
final class Shop extends HttpServlet {
    record Product(int id, String name, BigDecimal price, List<String> tags) {}
    record Line(int product, int count) {}
    record Order(String customer, List<Line> lines) {}
    record Item(Product product, int count, BigDecimal amount) {}
    record Invoice(String customer, List<Item> items, BigDecimal total) {}

    private final ObjectMapper json = new ObjectMapper();
    private final List<Product> catalogue = IntStream.range(0, 500).mapToObj(Shop::product).toList();

    private static Product product(int id) {
        return new Product(id, "Product \"" + Integer.toString(id * 7919, 36) + "\"",
                           BigDecimal.valueOf(id * 7919 % 10_000, 2), List.of("tag" + id % 13, "shelf" + id % 7));
    }

    private Item price(Line line) {
        Product product = catalogue.get(line.product());
        return new Item(product, line.count(), product.price().multiply(BigDecimal.valueOf(line.count())));
    }

    private void reply(HttpServletResponse response, Object value) throws IOException {
        response.setContentType("application/json");
        json.writeValue(response.getOutputStream(), value);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String tag = request.getParameter("tag");
        reply(response, catalogue.stream().filter(product -> product.tags().contains(tag))
            .sorted(Comparator.comparing(Product::price)).limit(Long.parseLong(request.getParameter("limit"))).toList());
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Order order = json.readValue(request.getInputStream(), Order.class);
        List<Item> items = order.lines().stream().map(this::price).toList();
        BigDecimal total = items.stream().map(Item::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
        reply(response, new Invoice(order.customer(), items, total));
    }
}
