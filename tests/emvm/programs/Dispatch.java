package programs;

import java.util.ArrayList;
import java.util.List;

/** Virtual calls, default methods and type tests. */
public class Dispatch {
    interface Named {
        default String name() { return "named" + secret(); }
        private String secret() { return "!"; }
        static String of(Named named) { return named.name(); }
    }
    interface Left extends Named { default String name() { return "left"; } }
    interface Right extends Named {}
    interface Again extends Named { String name(); }
    static class Diamond implements Right, Left {}
    static class Chooser implements Left, Right {
        public String name() { return Left.super.name() + "+"; }
    }
    static class Plain implements Right {}
    static class Holder { public String name() { return "holder"; } }
    static class Inherits extends Holder implements Again {}
    abstract static class Partial implements Again { String twice() { return name() + name(); } }
    static final class Whole extends Partial { public String name() { return "whole"; } }

    static class D0 { int depth() { return 0; } private String own() { return "D0"; } }
    static class D1 extends D0 { int depth() { return super.depth() + 1; } String own() { return "D1"; } }
    static class D2 extends D1 {}
    static class D3 extends D2 { int depth() { return super.depth() + 2; } }
    static class D4 extends D3 {}
    static class D5 extends D4 {}
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 { int depth() { return super.depth() + 5; } }
    static class D9 extends D8 {}

    static class Sheep implements Cloneable, Comparable<Sheep> {
        int age = 3;
        long weight = 70;
        @Override public Sheep clone() throws CloneNotSupportedException { return (Sheep) super.clone(); }
        public int compareTo(Sheep other) { return age - other.age; }
    }

    /** Its method has the name of a package-private one of ThreadLocal, and does not override it. */
    static class Local extends ThreadLocal<String> {
        boolean isPresent() { return true; }
    }

    static int sum(List<D0> all) {
        int sum = 0;
        for (D0 each : all) {
            sum += each.depth();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (Named named : new Named[] {new Diamond(), new Chooser(), new Plain(), new Inherits(), new Whole()}) {
            System.out.println(Named.of(named) + named.equals(named) + (named instanceof Left));
        }
        System.out.println(new Whole().twice() + new Plain().name() + new Local().isPresent());
        List<D0> all = new ArrayList<>(List.of(new D0()));
        long total = 0;
        for (int round = 0; round < 60_000; round++) {
            // Subclasses come only when the call is hot.
            if (round == 40_000) {
                all.addAll(List.of(new D2(), new D7(), new D8(), new D9()));
            }
            total += sum(all);
        }
        for (D0 each : all) {
            System.out.println(total + each.own() + (each instanceof D3) + (each instanceof D8) + (each instanceof D9));
        }
        Sheep sheep = new Sheep();
        Comparable<Sheep> copy = sheep.clone();
        System.out.println(copy.compareTo(sheep) + " " + (copy != sheep) + ((Sheep) copy).weight);
    }
}
