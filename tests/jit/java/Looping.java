/** One call, whose loop runs for some milliseconds with every kind of variable alive. */
public final class Looping {
    private static synchronized String loop(long end) {
        long turns = 0;
        int low = 0;
        float flip = 1.5f;
        double half = 0;
        String text = "kept";
        int[] cell = {0};
        do {
            for (int i = 0; i < 1000; i++) {
                turns++;
                low += 3;
                flip = -flip;
                half += 0.5;
                cell[0]--;
            }
        } while (System.nanoTime() < end);
        return text + " " + (low == (int) (3 * turns)) + " " + flip + " " + (half * 2 == turns) + " "
            + (cell[0] == (int) -turns) + " " + Thread.holdsLock(Looping.class);
    }

    public static void main(String[] args) {
        System.out.println(loop(System.nanoTime() + Long.parseLong(args[0]) * 1_000_000));
        System.out.println(Thread.holdsLock(Looping.class));
    }
}
