import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntUnaryOperator;

/** A program for the EM to watch: some methods get hot, and plug-ins are loaded and dropped. */
public class Demo {
    /** Each round loads this class afresh, in a loader of its own. */
    public static class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int limit) {
            int longest = 0;
            for (int start = 1; start <= limit; start++) {
                longest = Math.max(longest, collatzSteps(start));
            }
            return longest;
        }

        private static int collatzSteps(long n) {
            int steps = 0;
            for (; n != 1; steps++) {
                n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            }
            return steps;
        }
    }

    static void mark(boolean[] composite, int prime) {
        for (long multiple = (long) prime * prime; multiple < composite.length; multiple += prime) {
            composite[(int) multiple] = true;
        }
    }

    static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int primes = 0;
        for (int n = 2; n < limit; n++) {
            if (!composite[n]) {
                primes++;
                mark(composite, n);
            }
        }
        return primes;
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int runPlugin(int limit) throws Exception {
        URL[] path = {Demo.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            Object plugin = loader.loadClass("Demo$Plugin").getConstructor().newInstance();
            return ((IntUnaryOperator) plugin).applyAsInt(limit);
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("primes below 20,000,000: " + countPrimes(20_000_000));
        System.out.println("Fibonacci number 40: " + fibonacci(40));
        for (int round = 1; round <= 3; round++) {
            int steps = runPlugin(round * 300_000);
            System.out.println("plug-in " + round + ": the longest Collatz chain has " + steps + " steps");
            System.gc();
        }
    }
}
