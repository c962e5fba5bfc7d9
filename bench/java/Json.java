import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A parser: recursive descent over JSON with whole numbers and no escapes. */
public final class Json implements Program {
    private final String text;
    private int at;

    public Json() {
        Dice dice = new Dice(7);
        StringBuilder out = new StringBuilder("[");
        for (int i = 0; i < 1500; i++) {
            out.append("{\"id\": ").append(dice.roll(1000000) - 1000);
            out.append(", \"name\": \"item number ").append(i).append("\", \"sold\": ");
            out.append(dice.roll(2) == 0).append(",\n  \"sizes\": [");
            for (int n = dice.roll(8); n > 0; n--)
                out.append(dice.roll(100)).append(", ");
            out.append("0], \"owner\": null},\n");
        }
        text = out.append("{}]").toString();
    }

    private char peek() {
        while (Character.isWhitespace(text.charAt(at)))
            at++;
        return text.charAt(at);
    }

    private boolean take(char wanted) {
        if (peek() != wanted)
            return false;
        at++;
        return true;
    }

    private void expect(char wanted) {
        if (!take(wanted))
            throw new IllegalArgumentException("expected " + wanted + " at " + at);
    }

    private Object value() {
        return switch (peek()) {
            case '{' -> object();
            case '[' -> array();
            case '"' -> string();
            case 't' -> word("true", Boolean.TRUE);
            case 'f' -> word("false", Boolean.FALSE);
            case 'n' -> word("null", null);
            default -> number();
        };
    }

    private Object word(String spelling, Object meaning) {
        for (int i = 0; i < spelling.length(); i++)
            expect(spelling.charAt(i));
        return meaning;
    }

    private Long number() {
        boolean isNegative = take('-');
        long number = 0;
        for (char c; (c = text.charAt(at)) >= '0' && c <= '9'; at++)
            number = number * 10 + c - '0';
        return isNegative ? -number : number;
    }

    private String string() {
        expect('"');
        int start = at;
        while (text.charAt(at) != '"')
            at++;
        return text.substring(start, at++);
    }

    private List<Object> array() {
        List<Object> items = new ArrayList<>();
        expect('[');
        while (!take(']')) {
            items.add(value());
            take(',');
        }
        return items;
    }

    private Map<String, Object> object() {
        Map<String, Object> members = new LinkedHashMap<>();
        expect('{');
        while (!take('}')) {
            String name = string();
            expect(':');
            members.put(name, value());
            take(',');
        }
        return members;
    }

    public long round() {
        at = 0;
        return value().hashCode();
    }
}
