/** What compilers add, in Java 16. See Added. */
public class Arrows {
    enum Tide { LOW, HIGH }

    record Point(int x,
                 int y) {}

    static int height(Tide tide) {
        return switch (tide) { // 2
            case LOW -> 1;
            case HIGH -> 5;
        };
    }

    static int block(Tide tide, String word) {
        int height = switch (tide) { // 2
            case LOW -> 1;
            case HIGH -> {
                int twice = word.length() * 2;
                yield twice;
            }
        };
        return switch (word) { // 2
            case "a", "b" -> height;
            default -> 0;
        };
    }

    static int length(Object value) {
        return value instanceof String text ? text.length() : 0; // 2
    }

    public static void main(String[] args) {
        for (Tide tide : Tide.values()) { // 2
            height(tide);
            block(tide, tide == Tide.LOW ? "a" : "c"); // 2
        }
        length(new Point(1, 2));
        length("");
    }
}
