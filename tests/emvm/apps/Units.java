package apps;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.junit.Assert.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.*;
import org.junit.experimental.theories.*;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestName;
import org.junit.runner.*;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Parameterized;
import org.junit.runners.Suite;

/** A JUnit 4 run with each kind of runner and of outcome. Some tests are meant to fail. */
@RunWith(Suite.class)
@Suite.SuiteClasses({Units.Plain.class, Units.Squares.class, Units.Sums.class})
public class Units {
    public static class Plain {
        @Rule public TemporaryFolder folder = new TemporaryFolder();
        @Rule public TestName name = new TestName();

        @BeforeClass public static void first() { System.out.println("before the class"); }
        @After public void after() { System.out.println("after " + name.getMethodName()); }

        @Test public void writesAFile() throws Exception {
            Path file = Files.writeString(folder.newFile().toPath(), "one\ntwo\n");
            assertThat(Files.readAllLines(file), contains("one", "two"));
        }

        @Test(expected = ArithmeticException.class) public void divides() { assertEquals(0, 1 / List.of().size()); }
        @Test(timeout = 600_000) public void runsInAThread() { assertNotEquals("main", Thread.currentThread().getName()); }
        @Test public void failsToCompare() { assertEquals("a long text", "a lung text"); }
        @Test public void failsToMatch() { assertThat(List.of(1, 2), contains(1, 3)); }
        @Test public void assumesTooMuch() { Assume.assumeTrue(false); }
        @Ignore @Test public void isIgnored() { fail(); }
    }

    @RunWith(Parameterized.class)
    public static class Squares {
        @Parameterized.Parameter public int side;

        @Parameterized.Parameters(name = "side {0}")
        public static List<Integer> sides() { return IntStream.range(0, 200).boxed().toList(); }

        @Test public void areSumsOfOddNumbers() { assertEquals(side * side, IntStream.range(0, side).map(i -> 2 * i + 1).sum()); }
    }

    @RunWith(Theories.class)
    public static class Sums {
        @DataPoints public static int[] numbers = {0, 1, -7, 1000, Integer.MAX_VALUE};

        @Theory public void commute(int a, int b) { assertEquals(a + b, b + a); }
        @Theory public void failToGrow(int a) { assertTrue(a + 1 > a); }
    }

    public static void main(String[] args) {
        JUnitCore junit = new JUnitCore();
        junit.addListener(new RunListener() {
            @Override public void testFinished(Description test) { System.out.println("ran " + test); }
            @Override public void testFailure(Failure failure) { System.out.println("failed " + failure); }
        });
        Result result = junit.run(Units.class);
        System.out.printf("%d run, %d failed, %d ignored, %d assumed too much%n", result.getRunCount(),
                          result.getFailureCount(), result.getIgnoreCount(), result.getAssumptionFailureCount());
    }
}
