/** Runs a command twice, one run after the other. */
public final class Forker {
    public static void main(String[] command) throws Exception {
        for (int run = 0; run < 2; run++) {
            if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0)
                System.exit(1);
        }
    }
}
