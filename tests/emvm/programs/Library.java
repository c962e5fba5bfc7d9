package programs;

import java.io.*;
import java.math.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

/** A tour of java.base. */
public class Library {
    volatile int updated;

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void text() {
        show("Straße".toUpperCase(), " a,b,,c ".strip().split(","), "ab".repeat(3).replaceAll("(a)b", "$1-"),
                "😀x".codePoints().boxed().toList(), Character.getName('€'), "a\nb".indent(2).lines().count(),
                new String("é€".getBytes(StandardCharsets.UTF_16), StandardCharsets.UTF_16),
                Normalizer.normalize("é", Normalizer.Form.NFD).length(), new StringBuilder("abc").reverse());
        show(String.format("%5d|%-8s|%,.3f|%e|%x|%08.2f|%b", 42, "left", 1234567.891, 1e-9, -1L, Math.PI, null),
                new DecimalFormat("#,##0.00").format(-9876.545), NumberFormat.getPercentInstance(Locale.US).format(0.25),
                MessageFormat.format("{0} of {1}", 1000, "many"), Double.parseDouble("1.25e3"), Float.MIN_VALUE,
                Long.toUnsignedString(-1, 36), Integer.valueOf(127) == Integer.valueOf(127));
        show(BigInteger.TWO.pow(200).mod(BigInteger.valueOf(1_000_003)), BigDecimal.ONE.divide(BigDecimal.valueOf(7),
                MathContext.DECIMAL64), LocalDate.of(2024, 2, 28).plusDays(2), Duration.ofSeconds(4000),
                Base64.getEncoder().encodeToString(new byte[] {1, 2, 3, 4}), new UUID(1, 2));
    }

    record Colliding(int number) implements Comparable<Colliding> {
        @Override public int hashCode() { return 1; }
        public int compareTo(Colliding other) { return number - other.number; }
    }

    static void collections() {
        show(IntStream.range(0, 40).mapToObj(Colliding::new).collect(Collectors.toSet()).contains(new Colliding(7)));
        Random random = new Random(42);
        List<Integer> numbers = random.ints(40, 0, 100).boxed().collect(Collectors.toList());
        Collections.shuffle(numbers, random);
        show(new TreeSet<>(numbers).headSet(30), new HashSet<>(numbers), new PriorityQueue<>(numbers).peek(),
                new ArrayDeque<>(numbers).peekLast(), new LinkedList<>(numbers).subList(1, 4), new Vector<>(numbers).size(),
                random.nextGaussian(), new SplittableRandom(7).nextLong(), BitSet.valueOf(new long[] {77}));
        show(numbers.stream().collect(Collectors.groupingBy(n -> n % 3, TreeMap::new, Collectors.counting())),
                numbers.stream().sorted(Comparator.reverseOrder()).distinct().limit(3).map(String::valueOf)
                        .collect(Collectors.joining("<")),
                IntStream.range(0, 50).asDoubleStream().summaryStatistics(), Optional.empty().or(() -> Optional.of(1)),
                Stream.of("a b", "c").flatMap(s -> Arrays.stream(s.split(" "))).toArray(String[]::new));
    }

    static void atomics() {
        AtomicBoolean flag = new AtomicBoolean();
        AtomicReference<String> name = new AtomicReference<>("a");
        AtomicLongArray longs = new AtomicLongArray(3);
        AtomicReferenceArray<String> names = new AtomicReferenceArray<>(2);
        DoubleAdder adder = new DoubleAdder();
        adder.add(1.5);
        show(flag.compareAndSet(false, true), flag.getAndSet(false), name.updateAndGet(s -> s + "b"),
                longs.addAndGet(2, -5), longs, names.compareAndExchange(1, null, "x"), names, adder,
                new AtomicInteger(4).accumulateAndGet(3, Math::max), new AtomicLong(1).decrementAndGet(),
                AtomicIntegerFieldUpdater.newUpdater(Library.class, "updated").addAndGet(new Library(), 9));
    }

    static void streams() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes))) {
            out.writeUTF("naïve");
            out.writeDouble(2.5);
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        StringWriter text = new StringWriter();
        new PrintWriter(text, true).printf("12 3.5%nrest");
        Scanner scanner = new Scanner(new BufferedReader(new StringReader(text.toString())));
        show(in.readUTF(), in.readDouble(), in.read(), scanner.nextInt(), scanner.nextDouble(), scanner.next(),
                ByteBuffer.allocate(16).putInt(7).putLong(-2).flip().asShortBuffer().get(1), System.in.read());
    }

    static void data() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new java.util.zip.GZIPOutputStream(packed)) {
            out.write("again and again and again".getBytes());
        }
        byte[] back = new java.util.zip.GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
        show(new String(back), java.security.MessageDigest.getInstance("SHA-256").digest(back), UUID.randomUUID().version(),
                Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")), new Date(0), Currency.getInstance("USD").getDefaultFractionDigits());
    }

    public static void main(String[] args) throws Exception {
        text();
        collections();
        atomics();
        streams();
        data();
        System.setProperty("made.here", "yes");
        show(System.getProperty("made.here"), System.getProperty("java.specification.version"),
                System.getProperty("file.encoding"), System.getProperty("user.dir"), System.getenv("LC_ALL"));
        System.err.println("to standard error");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.exit(3);
    }
}
