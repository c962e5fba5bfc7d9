/**
 * Runs a test again and again, so that its methods climb the tiers, and prints its text once.
 * A pass whose text differs from the first is printed too. The argument is the number of passes.
 */
final class Passes {
    interface Test {
        void run(StringBuilder out) throws Exception;
    }

    static void run(String[] args, Test test) throws Exception {
        String first = null;
        for (int pass = Integer.parseInt(args[0]); pass > 0; pass--) {
            StringBuilder out = new StringBuilder();
            test.run(out);
            String text = out.toString();
            if (!text.equals(first))
                System.out.print(text);
            if (first == null)
                first = text;
            // Leaves the compiler threads some time.
            Thread.sleep(10);
        }
    }
}
