/** Does the same work for three seconds, and shows it getting faster as its methods are compiled. */
public final class Tiers {
    interface Rule {
        boolean lives(boolean isAlive, int neighbours);
    }

    private static final int SIZE = 64;
    private static final int BAR = 40;
    private static final long[] REPORTS_MS = {10, 20, 40, 80, 160, 320, 640, 1280, 2560};

    private final Rule rule = (isAlive, neighbours) -> neighbours == 3 | isAlive & neighbours == 2;
    private byte[] cells = new byte[SIZE * SIZE];
    private byte[] next = new byte[SIZE * SIZE];

    private Tiers() {
        for (int i = 0; i < cells.length; i++)
            cells[i] = (byte) (i * i * 0x9E3779B1 >>> 31);
    }

    private int cell(int x, int y) {
        return cells[(y & SIZE - 1) * SIZE + (x & SIZE - 1)];
    }

    private int three(int x, int y) {
        return cell(x - 1, y) + cell(x, y) + cell(x + 1, y);
    }

    private void row(int y) {
        for (int x = 0; x < SIZE; x++) {
            int neighbours = three(x, y - 1) + three(x, y) + three(x, y + 1) - cell(x, y);
            next[y * SIZE + x] = (byte) (rule.lives(cell(x, y) == 1, neighbours) ? 1 : 0);
        }
    }

    private void generation() {
        for (int y = 0; y < SIZE; y++)
            row(y);
        byte[] old = cells;
        cells = next;
        next = old;
    }

    /** Generations a second, from now until the deadline. */
    private long speedUntil(long deadline) {
        long start = System.nanoTime();
        long now;
        long count = 0;
        do {
            generation();
            count++;
            now = System.nanoTime();
        } while (now < deadline);
        return count * 1_000_000_000L / (now - start);
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return " ".repeat(Math.max(0, width - digits.length())) + digits;
    }

    public static void main(String[] args) {
        Tiers life = new Tiers();
        long[] speeds = new long[REPORTS_MS.length];
        long best = 1;
        System.out.println("The Game of Life, in generations a second:");
        long start = System.nanoTime();
        for (int i = 0; i < speeds.length; i++) {
            speeds[i] = life.speedUntil(start + REPORTS_MS[i] * 1_000_000);
            best = Math.max(best, speeds[i]);
        }
        for (int i = 0; i < speeds.length; i++) {
            String bar = "#".repeat((int) (1 + speeds[i] * (BAR - 1) / best));
            System.out.println("up to" + padded(REPORTS_MS[i], 5) + " ms" + padded(speeds[i], 8) + " " + bar);
        }
        System.out.println("The end is " + speeds[speeds.length - 1] / Math.max(1, speeds[0])
                           + " times as fast as the start.");
    }
}
