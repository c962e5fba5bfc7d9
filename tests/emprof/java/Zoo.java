import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Calls of every kind, whose counts are known. The tests name its lines. */
public class Zoo {
    interface Animal { int legs(); }
    static class Base { int id() { return 1; } public int legs() { return 4; } }
    static class Cat extends Base implements Animal {}
    static class Hen extends Base implements Animal { public int legs() { return 2; } }
    static class Stranger { public int legs() { return 0; } public int size() { return 0; } }

    static int leaf() { return 1; }
    static int down(int n) { return n == 0 ? leaf() : down(n - 1); }

    static void fail() {
        Integer.parseInt("x");
        leaf();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 7; i++) leaf();
        down(5);
        Cat cat = new Cat();
        for (int i = 0; i < 3; i++) cat.id();
        Animal[] animals = {cat, cat, cat, new Hen()};
        for (int i = 0; i < 40; i++) animals[i % 4].legs();
        new Stranger().legs();
        IntUnaryOperator twice = n -> 2 * n;
        for (int i = 0; i < 9; i++) twice.applyAsInt(i);
        List<Object> list = new ArrayList<>();
        for (int i = 0; i < 6; i++) list.size();
        new Stranger().size();
        Zoo.class.getDeclaredMethod("leaf").invoke(null);
        try { fail(); } catch (NumberFormatException e) { }
    }
}
