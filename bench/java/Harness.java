import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** Runs one benchmark program, on any Java VM. */
public final class Harness {
    private static final String[] PROGRAMS = {
        "Shapes", "Closures", "Evaluator", "Tables", "Words", "Trees", "Orbits", "Json", "Bits", "Sorting"
    };
    private static final int SLICES = 5;
    private static final String USAGE = """
        usage: Harness list               the programs' names
               Harness NAME run ROUNDS    a checksum
               Harness NAME warm MS       nanoseconds a round, in the last quarter of MS
               Harness NAME curve MS      for each round, in nanoseconds: its end since 1970, and its length""";

    private final Program program;
    private long[] ends = new long[1024];
    private int rounds;
    private long start;

    private Harness(String name) throws ReflectiveOperationException {
        program = (Program) Class.forName(name).getDeclaredConstructor().newInstance();
    }

    private long checksum(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++)
            sum = sum * 31 + program.round();
        return sum;
    }

    /** Notes when each round ends. A round whose result differs from the first is an error. */
    private void time(long nanoseconds) {
        start = System.nanoTime();
        long expected = 0;
        do {
            long result = program.round();
            if (rounds > 0 && result != expected)
                throw new IllegalStateException("round " + rounds + " gave another checksum");
            expected = result;
            if (rounds == ends.length)
                ends = Arrays.copyOf(ends, 2 * rounds);
            ends[rounds++] = System.nanoTime() - start;
        } while (ends[rounds - 1] < nanoseconds);
    }

    private long length(int round) {
        return ends[round] - (round == 0 ? 0 : ends[round - 1]);
    }

    /** The median of several slices, each of many rounds, so that garbage collection counts. */
    private long warm(long nanoseconds) {
        time(nanoseconds);
        int first = 0;
        while (ends[first] < nanoseconds / 4 * 3)
            first++;
        long[] means = new long[Math.min(SLICES, rounds - first)];
        int perSlice = (rounds - first) / means.length;
        for (int i = 0; i < means.length * perSlice; i++)
            means[i / perSlice] += length(rounds - 1 - i);
        Arrays.sort(means);
        return means[means.length / 2] / perSlice;
    }

    private String curve(long nanoseconds) {
        time(nanoseconds);
        long began = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - (System.nanoTime() - start);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < rounds; i++)
            text.append(began + ends[i]).append(' ').append(length(i)).append('\n');
        return text.toString();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        if (args.length == 1 && args[0].equals("list")) {
            System.out.println(String.join("\n", PROGRAMS));
            return;
        }
        if (args.length != 3 || !Arrays.asList(PROGRAMS).contains(args[0]))
            usage();
        Harness harness = new Harness(args[0]);
        int amount = Integer.parseInt(args[2]);
        switch (args[1]) {
        case "run" -> System.out.println(harness.checksum(amount));
        case "warm" -> System.out.println(harness.warm(amount * 1_000_000L));
        case "curve" -> System.out.print(harness.curve(amount * 1_000_000L));
        default -> usage();
        }
    }

    private static void usage() {
        System.err.println(USAGE);
        System.exit(2);
    }
}
