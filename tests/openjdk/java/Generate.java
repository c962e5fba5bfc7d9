import java.util.Random;

/** Usage: Generate SEED METHODS. Prints the class Tangle, whose methods have random control flow. */
public class Generate {
    static Random random;
    static int names;

    static String value(int depth) {
        return switch (random.nextInt(depth > 0 ? 9 : 4)) {
            case 0 -> "x";
            case 1 -> "field";
            case 2 -> "(x = x * 1103515245 + 12345 >>> 3)";
            case 3 -> "(x >> " + random.nextInt(9) + ")";
            case 4 -> "cells[" + value(depth - 1) + " & 15]";
            case 5 -> "1000 / (" + value(depth - 1) + " & 15)";
            case 6 -> "(" + test(depth - 1) + " ? " + value(depth - 1) + " : 7)";
            case 7 -> "new Tangle(" + test(depth - 1) + " ? x : 1).field";
            default -> "(switch (x & 3) { case 0 -> 5; case 1, 2 -> " + value(depth - 1) + "; default -> x; })";
        };
    }

    static String test(int depth) {
        if (depth > 0 && random.nextBoolean())
            return "(" + test(depth - 1) + (random.nextBoolean() ? " && " : " || ") + test(depth - 1) + ")";
        return "(" + value(depth) + " & " + (1 << random.nextInt(4)) + ") == 0";
    }

    static String block(int depth, boolean inLoop) {
        StringBuilder text = new StringBuilder("{\n");
        for (int left = random.nextInt(3) + (depth > 1 ? 1 : 0); left > 0; left--)
            text.append(statement(depth - 1, inLoop)).append('\n');
        return text + "}";
    }

    static String statement(int depth, boolean inLoop) {
        String name = "v" + names++;
        int gap = random.nextBoolean() ? 1 : 20;
        return switch (random.nextInt(depth > 0 ? 13 : 4)) {
            case 0, 1 -> "x += " + value(2) + ";";
            case 2 -> "if (" + test(1) + ") " + (inLoop ? random.nextBoolean() ? "break;" : "continue;" : "x++;");
            case 3 -> "if ((x & 15) == 3) " + (random.nextBoolean() ? "return x;" : "throw new IllegalStateException();");
            case 4 -> "if (" + test(2) + ") " + block(depth, inLoop);
            case 5 -> "if (" + test(1) + ") " + block(depth, inLoop) + " else " + block(depth, inLoop);
            case 6 -> "for (long " + name + " = x & 3; " + name + " > 0; " + name + "--) " + block(depth, true);
            case 7 -> "do " + block(depth, true) + " while (fuel-- > 0 && " + test(1) + ");";
            case 8 -> "while (fuel-- > 0 && " + test(1) + ") " + block(depth, true);
            case 9 -> "switch (x % " + 4 * gap + ") { case 0: " + block(depth, inLoop) + " case " + gap + ": case "
                    + 2 * gap + ": " + block(depth, inLoop) + " break; default: " + block(depth, inLoop) + "}";
            case 10 -> "try " + block(depth, inLoop) + " catch (RuntimeException " + name + ") " + block(depth, inLoop);
            case 11 -> "try " + block(depth, inLoop) + " finally " + block(1, inLoop);
            default -> "synchronized (cells) " + block(depth, inLoop);
        };
    }

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        StringBuilder calls = new StringBuilder();
        System.out.println("public class Tangle { int field, fuel; int[] cells = new int[15];"
                + " Tangle(int field) { this.field = field; }");
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            System.out.println("int m" + i + "(int x) { " + block(4, false) + " return x; }");
            calls.append("t.fuel = 20; try { sum += t.m" + i + "(x); } catch (RuntimeException e) { sum++; }\n");
        }
        System.out.println("public static void main(String[] args) { Tangle t = new Tangle(5); long sum = 0;"
                + " for (int x = 0; x < 2000; x += 37) {" + calls + "} System.out.println(sum); } }");
    }
}
