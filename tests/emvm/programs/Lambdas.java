package programs;

import java.io.Serializable;
import java.util.*;
import java.util.function.*;

/** What javac compiles to invokedynamic: lambdas, method references, concatenation and records. */
public class Lambdas {
    enum Suit {
        CLUBS, HEARTS { @Override String colour() { return "red"; } };
        String colour() { return "black"; }
    }
    sealed interface Shape permits Circle, Box {}
    record Circle(double radius) implements Shape {}
    record Box(int width, long height, String label, boolean open, char mark, float f, byte b) implements Shape {}
    record Empty() {}
    interface Marker {}
    interface General<T> { Object take(T value); }
    interface Special { Object take(String value); }
    interface Bridged extends General<String>, Special {}

    private int count = 5;

    private int next() {
        return count++;
    }

    static long twice(long x) {
        return 2 * x;
    }

    static Runnable same() {
        return () -> {};
    }

    void lambdas() {
        long wide = 1L << 40;
        double half = 0.5;
        IntSupplier bound = this::next;
        IntFunction<String> captures = i -> wide + "/" + half + "/" + i + "/" + next();
        Function<String, Integer> unbound = String::length;
        Function<Integer, Long> converts = Lambdas::twice;
        IntToDoubleFunction widens = Lambdas::twice;
        Supplier<List<String>> constructs = ArrayList::new;
        IntFunction<int[]> arrays = int[]::new;
        Consumer<Long> drops = Lambdas::twice;
        ToIntFunction<List<?>> sized = List::size;
        Supplier<String> inherited = super::toString;
        drops.accept(1L);
        System.out.println(bound.getAsInt() + captures.apply(1) + unbound.andThen(converts).apply("four")
                + widens.applyAsDouble(4) + constructs.get() + arrays.apply(3).length
                + sized.applyAsInt(List.of(1)) + inherited.get().startsWith("programs.Lambdas@"));
        Runnable marked = (Runnable & Marker & Serializable) () -> {};
        Bridged bridged = text -> text + "?";
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable) + (same() == same())
                + ((General<String>) bridged).take("a") + ((Special) bridged).take("b"));
    }

    static void concatenation() {
        Object none = null;
        Object odd = new Object() { @Override public String toString() { return null; } };
        char euro = '\u20ac';
        byte small = -8;
        System.out.println("" + none + odd + euro + small + (short) -300 + 1.0f / 3 + Long.MIN_VALUE
                + "\u0001" + small + "\u0002\0".length() + "é😀" + true);
        String grown = "";
        for (int i = 0; i < 3; i++) {
            grown += i;
        }
        System.out.println((grown == "012") + " " + (grown.intern() == "012"));
    }

    static void recordsAndEnums() {
        Shape[] shapes = {new Circle(Double.NaN), new Circle(-0.0), new Box(1, 2, null, true, 'x', 1.5f, (byte) 3),
            new Box(1, 2, "b", true, 'x', 1.5f, (byte) 3)};
        for (Shape shape : shapes) {
            System.out.println(shape + " " + shape.hashCode() + shape.equals(new Circle(Double.NaN))
                    + shape.equals(new Circle(0.0)) + shape.equals(shapes[3]) + shape.equals(null)
                    + (shape instanceof Box box ? box.label() : "") + shape.getClass().isRecord());
        }
        System.out.println(new Empty() + " " + new Empty().equals(new Empty()));
        Map<Suit, String> colours = new EnumMap<>(Suit.class);
        for (Suit suit : EnumSet.allOf(Suit.class)) {
            colours.put(suit, switch (suit) { case CLUBS -> "c"; case HEARTS -> "h"; } + suit.colour());
        }
        System.out.println(colours + " " + Suit.valueOf("HEARTS").getDeclaringClass());
    }

    public static void main(String[] args) {
        new Lambdas().lambdas();
        concatenation();
        recordsAndEnums();
    }
}
