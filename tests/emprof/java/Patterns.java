/** What javac adds to patterns, in Java 21. See Added. A nested pattern's branches stand on the switch's last line. */
public class Patterns {
    sealed interface Shape {}
    record Dot() implements Shape {}
    record Ring(int size) implements Shape {}
    record Box(Shape inside) implements Shape {}
    record Pair(Shape left, Shape right) {}
    enum Tide { LOW, HIGH }

    static int plain(Shape shape) {
        return switch (shape) { // 3
            case Dot dot -> 0;
            case Ring(int size) -> size;
            case Box(Shape inside) -> 1;
        };
    }

    static void guarded(Shape shape) {
        switch (shape) { // 4
            case Ring ring when ring.size() > 1 -> plain(ring); // 2
            case Ring ring -> plain(shape);
            case Dot dot -> plain(dot);
            case Box box -> plain(box);
        }
    }

    static int nested(Shape shape) {
        return switch (shape) { // 3
            case Box(Dot dot) -> 1;
            case Box(Ring(int size)) -> size;
            case Box(Box box) -> 2;
            case Dot dot -> 3;
            case Ring ring -> 4; // 3
        };
    }

    static int pairs(Pair pair) {
        return switch (pair) { // 2
            case Pair(Dot left, Dot right) -> 1;
            case Pair(Dot left, Shape right) -> 2;
            case Pair(Shape left, Shape right) -> 3; // 2
        };
    }

    static int tested(Object value) {
        if (value instanceof Ring(int size)) // 2
            return size;
        return 0;
    }

    static int withNull(Tide tide) {
        return switch (tide) { // 3
            case null -> 0;
            case LOW -> 1;
            case HIGH -> 2;
        };
    }

    public static void main(String[] args) {
        for (Shape shape : new Shape[] {new Dot(), new Ring(1), new Ring(2), new Box(new Dot())}) { // 2
            plain(shape);
            guarded(shape);
            nested(shape);
            nested(new Box(shape));
            pairs(new Pair(shape, shape));
            pairs(new Pair(new Dot(), shape));
            tested(shape);
        }
        withNull(null);
        withNull(Tide.LOW);
        withNull(Tide.HIGH);
    }
}
