package org.demo;

/** Each line that has code says whether it runs. */
public class Covered {
    private Covered() {}

    static class Unloaded {
        static int sign(int n) { return n > 0 ? 1 : 0; } // no
    }

    enum Colour { RED } // no

    static void parse(String text) {
        Integer.parseInt(text); // yes
        System.out.println("unreached"); // no
    } // no

    public static void main(String[] args) {
        Runnable idle = new Runnable() { // yes
            public void run() {
                System.out.println("idle"); // no
            } // no
        };
        try { parse("x"); } catch (NumberFormatException e) { } // yes
        if (args.length > 0) // yes
            Unloaded.sign(1); // no
        System.exit(0); // yes
    } // no
}
