import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Closures: lambdas that capture, compose and fold, and a stream. */
public final class Closures implements Program {
    private final int[] numbers = new int[2000];
    private final List<Integer> boxed = new ArrayList<>();

    public Closures() {
        Dice dice = new Dice(2);
        for (int i = 0; i < numbers.length; i++)
            numbers[i] = dice.roll(1000);
        for (int i = 0; i < 500; i++)
            boxed.add(numbers[i]);
    }

    private int fold(IntPredicate filter, IntUnaryOperator map, IntBinaryOperator join) {
        int result = 0;
        for (int number : numbers) {
            if (filter.test(number))
                result = join.applyAsInt(result, map.applyAsInt(number));
        }
        return result;
    }

    private long step(int k) {
        IntUnaryOperator scale = x -> x * k;
        IntPredicate large = x -> x > k;
        long sum = fold(large, scale.andThen(x -> x ^ k), Integer::sum);
        sum += fold(large.negate().or(x -> x < 990), scale, Math::max);
        return sum + boxed.stream().filter(x -> x > k).mapToInt(x -> x + k).sum();
    }

    public long round() {
        long sum = 0;
        for (int k = 1; k <= 40; k++)
            sum = sum * 7 + step(k);
        return sum;
    }
}
