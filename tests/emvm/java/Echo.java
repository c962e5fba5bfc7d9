import java.util.Arrays;

/** Prints its arguments, a property, and the sum of the numbers below 1,000. */
public class Echo {
    static int add(int sum, Object number) {
        return sum + number.hashCode();
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum = add(sum, i % 10 == 0 ? (Object) (long) i : (Object) i);
        }
        System.out.println(Arrays.toString(args) + " " + System.getProperty("key") + " " + sum);
    }
}
