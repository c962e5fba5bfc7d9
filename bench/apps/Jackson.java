package apps;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Jackson ROUNDS: binds objects to JSON and back, by way of bytes, text, trees and maps. */
public final class Jackson {
    public enum Status { OPEN, PAID, SENT }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(Card.class), @JsonSubTypes.Type(Transfer.class)})
    public interface Payment {}

    public record Card(String holder, int[] digits) implements Payment {}

    public record Transfer(@JsonProperty("bank_name") String bank, long account) implements Payment {}

    public record Line(String article, int count, BigDecimal price, double weight) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Order {
        public Status status;
        public Payment payment;
        public List<Line> lines = new ArrayList<>();
        public Map<String, List<Integer>> tags = new TreeMap<>();
        private String note;

        public String getNote() {
            return note;
        }

        public void setNote(String note) {
            this.note = note;
        }
    }

    private static final Words WORDS = new Words();

    private static Order order() {
        Order order = new Order();
        order.status = Status.values()[WORDS.below(3)];
        order.payment = WORDS.below(2) == 0 ? new Card(WORDS.text(2), new int[] {WORDS.below(9999), 7})
                                            : new Transfer(WORDS.word(), WORDS.below(1 << 30) * 1000L);
        for (int left = WORDS.below(8); left > 0; left--)
            order.lines.add(new Line(WORDS.word(), left, BigDecimal.valueOf(WORDS.below(9999) * 10 + 1, 3),
                                     WORDS.below(800) / 8.0));
        for (int left = WORDS.below(3); left > 0; left--)
            order.tags.put(WORDS.word(), List.of(left, WORDS.below(100)));
        order.setNote("\"" + WORDS.text(6) + "\"\t\u20ac");
        return order;
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = JsonMapper.builder().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY).build();
        TypeReference<List<Order>> orderList = new TypeReference<>() {};
        Checksum written = new Checksum();
        System.out.println(mapper.writeValueAsString(order()));
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            byte[] bytes = mapper.writeValueAsBytes(new Order[] {order(), order(), order(), order()});
            List<Order> orders = mapper.readValue(bytes, orderList);
            JsonNode tree = mapper.readTree(mapper.writerFor(orderList).writeValueAsString(orders));
            Map<?, ?> map = mapper.convertValue(mapper.treeToValue(tree.get(0), Order.class), Map.class);
            written.add(bytes);
            written.add(tree.findValuesAsText("article"));
            written.add(mapper.writerWithDefaultPrettyPrinter().writeValueAsBytes(map));
        }
        System.out.println("written: " + written);
    }
}
