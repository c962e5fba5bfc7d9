import java.util.Random;

/**
 * Prints a class of random methods: java Generate.java SEED METHODS. Every method ends, and its
 * result follows from its arguments alone. The class runs them through Passes.
 */
public final class Generate {
    private static final String[] TYPES = {"int", "long", "float", "double"};
    private static final String[][] CORNERS = {
        {"0", "1", "-1", "31", "32", "33", "255", "Integer.MIN_VALUE", "Integer.MAX_VALUE"},
        {"0L", "1L", "-1L", "63L", "64L", "(1L << 32)", "Long.MIN_VALUE", "Long.MAX_VALUE"},
        {"0f", "-0f", "1.5f", "3e9f", "-1e19f", "Float.NaN", "Float.MIN_VALUE", "(1f / 0)"},
        {"0d", "-0d", "0.1", "-3e9", "1e19", "Double.NaN", "Double.MAX_VALUE", "(-1d / 0)"},
    };
    private static final String[] ARRAYS = {"bytes", "chars", "shorts", "ints"};

    private final Random random;
    private int method;
    private int names;
    private int calls;
    private int loops;

    private Generate(long seed) {
        random = new Random(seed);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String place(int type, int depth) {
        String letter = TYPES[type].substring(0, 1);
        return switch (random.nextInt(8)) {
            case 0 -> "s." + letter;
            case 1 -> "s." + (type == 0 ? pick(ARRAYS) : TYPES[type] + "s") + "[" + index(depth) + "]";
            default -> letter + random.nextInt(2);
        };
    }

    /** Now and then out of bounds. */
    private String index(int depth) {
        return "(" + value(0, depth - 1) + ") " + pick("& 7", "& 7", "& 7", "% 9");
    }

    private String test(int depth) {
        int type = random.nextInt(4);
        String test = value(type, depth - 1) + " " + pick("<", "<=", ">", ">=", "==", "!=") + " "
            + value(type, depth - 1);
        return switch (random.nextInt(6)) {
            case 0 -> "!(" + test + ")";
            case 1 -> "(" + test + pick(" && ", " || ") + test(depth - 1) + ")";
            default -> test;
        };
    }

    private String library(int type, int depth) {
        String a = value(type, depth - 1);
        if (type < 2 && random.nextBoolean())
            return (type == 0 ? "Integer." : "(long) Long.")
                + pick("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "reverseBytes")
                + "(" + a + ")";
        if (type == 3 && random.nextBoolean())
            return "Math." + pick("sqrt", "floor", "ceil", "abs") + "(" + a + ")";
        return "Math." + pick("min", "max") + "(" + a + ", " + value(type, depth - 1) + ")";
    }

    private String call(int depth) {
        if (method == 0 || loops > 0 || calls++ > 0)
            return "s.op(" + value(0, depth - 1) + ").apply(" + value(1, depth - 1) + ")";
        return "m" + random.nextInt(method) + "(s, " + value(0, 1) + ", " + value(1, 1) + ", "
            + value(2, 1) + ", " + value(3, 1) + ")";
    }

    private String value(int type, int depth) {
        if (depth <= 0)
            return random.nextInt(4) == 0 ? pick(CORNERS[type])
                                          : TYPES[type].substring(0, 1) + random.nextInt(2);
        String cast = "(" + TYPES[type] + ") ";
        String a = value(type, depth - 1);
        return "(" + switch (random.nextInt(12)) {
            case 0 -> cast + "(" + value(random.nextInt(4), depth - 1) + ")";
            case 1 -> cast + pick("(byte) ", "(char) ", "(short) ", "- ") + "(" + a + ")";
            case 2 -> test(depth) + " ? " + a + " : " + value(type, depth - 1);
            case 3 -> place(type, depth);
            case 4 -> library(type, depth);
            case 5 -> cast + call(depth);
            case 6 -> a + pick(" / ", " % ") + value(type, depth - 1);
            case 7, 8 -> type < 2 ? a + pick(" << ", " >> ", " >>> ", " & ", " | ", " ^ ")
                + value(0, depth - 1) : a;
            case 9 -> place(type, depth) + pick("++", "--", " -= " + a, " += " + a);
            default -> a + pick(" + ", " - ", " * ") + value(type, depth - 1);
        } + ")";
    }

    private String loop(int depth) {
        String counter = "k" + names++;
        loops++;
        String body = "if (" + test(1) + ") " + pick("break", "continue") + ";\n" + block(depth - 1);
        loops--;
        return "for (int %1$s = 0; %1$s < %2$d; %1$s++) {\ni0 += %1$s;\n%3$s}\n"
            .formatted(counter, 1 + random.nextInt(6), body);
    }

    private String choice(int depth) {
        int spread = random.nextBoolean() ? 1 : 1000;
        StringBuilder text = new StringBuilder("switch (" + value(0, 1) + " % 4 * " + spread + ") {\n");
        for (int label = -1; label < 3; label++)
            text.append("case " + label * spread + ":\n" + statement(depth - 1) + pick("break;\n", ""));
        return text + "default:\n" + statement(depth - 1) + "}\n";
    }

    private String attempt(int depth) {
        String caught = pick("ArithmeticException", "IndexOutOfBoundsException", "RuntimeException");
        return "try {\n" + block(depth - 1) + "} catch (" + caught + " e" + names++ + ") {\n"
            + statement(0) + pick("}\n", "} finally {\n" + statement(0) + "}\n");
    }

    private String statement(int depth) {
        int type = random.nextInt(4);
        return switch (depth <= 0 ? -1 : random.nextInt(8)) {
            case 0 -> "if (" + test(2) + ") {\n" + block(depth - 1) + "} else {\n" + block(depth - 1) + "}\n";
            case 1 -> loop(depth);
            case 2 -> choice(depth);
            case 3, 4 -> attempt(depth);
            case 5 -> "if (" + test(1) + " && " + test(1) + ") return " + value(1, 2) + ";\n";
            default -> place(type, 2) + pick(" += ", " -= ", " *= ") + value(type, 2) + ";\n";
        };
    }

    private String block(int depth) {
        return statement(depth) + statement(depth);
    }

    private String method() {
        calls = 0;
        return """
            static long m%d(State s, int i0, long l0, float f0, double d0) {
            int i1 = i0 * 7; long l1 = l0 ^ i0; float f1 = i0; double d1 = l0;
            %sreturn i0 + 3L * i1 + 5 * l0 + 7 * l1 + State.bits(f0, d0) + 11 * State.bits(f1, d1);
            }
            """.formatted(method, block(2) + statement(1));
    }

    public static void main(String[] args) {
        Generate generate = new Generate(Long.parseLong(args[0]));
        int count = Integer.parseInt(args[1]);
        StringBuilder cases = new StringBuilder();
        System.out.println("public final class Random" + args[0] + " {");
        for (; generate.method < count; generate.method++) {
            System.out.print(generate.method());
            cases.append("State.check(Random" + args[0] + "::m" + generate.method + ", out);\n");
        }
        System.out.println("public static void main(String[] args) throws Exception {\n"
            + "Passes.run(args, out -> {\n" + cases + "});\n}\n}");
    }
}
