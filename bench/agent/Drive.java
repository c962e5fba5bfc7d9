import java.util.ArrayList;
import java.util.Arrays;
import java.util.concurrent.FutureTask;

/**
 * Runs the programs of bench/java, and those beside this file.
 *
 * <pre>
 * Drive warm NAME MS THREADS   mean nanoseconds a round over the last third of the time, pauses included
 * Drive rounds COUNT NAME...   that many rounds of each
 * </pre>
 */
public final class Drive {
    private static Program create(String name) throws ReflectiveOperationException {
        return (Program) Class.forName(name).getDeclaredConstructor().newInstance();
    }

    private static long meanRound(Program program, long nanoseconds) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < nanoseconds / 3 * 2)
            program.round();
        long warm = System.nanoTime();
        long rounds = 0;
        for (; rounds == 0 || System.nanoTime() - warm < nanoseconds / 3; rounds++)
            program.round();
        return (System.nanoTime() - warm) / rounds;
    }

    /** Each thread has its own data, and all run the same code. */
    private static long warm(String name, long nanoseconds, int threads) throws Exception {
        var tasks = new ArrayList<FutureTask<Long>>();
        while (tasks.size() < threads)
            tasks.add(new FutureTask<>(() -> meanRound(create(name), nanoseconds)));
        tasks.forEach(task -> new Thread(task).start());
        long sum = 0;
        for (FutureTask<Long> task : tasks)
            sum += task.get();
        return sum / threads;
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("warm")) {
            System.out.println(warm(args[1], Long.parseLong(args[2]) * 1_000_000, Integer.parseInt(args[3])));
            return;
        }
        for (String name : Arrays.copyOfRange(args, 2, args.length)) {
            Program program = create(name);
            for (int left = Integer.parseInt(args[1]); left > 0; left--)
                program.round();
        }
    }
}
