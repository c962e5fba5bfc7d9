import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.StringExpression;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.junit.Test;

public class ObservablesTest {
    private static final int ROUNDS = Integer.getInteger("rounds");
    private final Random random = new Random(1);

    @Test
    public void aBindingFollowsItsInputs() {
        IntegerProperty price = new SimpleIntegerProperty();
        IntegerProperty count = new SimpleIntegerProperty();
        StringExpression label = Bindings.concat("total ", Bindings.max(price.multiply(count).subtract(50), 0));
        for (int i = 0; i < ROUNDS; i++) {
            price.set(random.nextInt(100));
            count.set(random.nextInt(10));
            assertEquals("total " + Math.max(price.get() * count.get() - 50, 0), label.get());
        }
    }

    @Test
    public void aSortedViewFollowsItsList() {
        ObservableList<Integer> numbers = FXCollections.observableArrayList();
        ObservableList<Integer> view = numbers.filtered(number -> number % 3 != 0).sorted();
        List<Integer> copy = new ArrayList<>();
        Bindings.bindContent(copy, view);
        for (int i = 0; i < ROUNDS; i++) {
            numbers.add(random.nextInt(numbers.size() + 1), random.nextInt(1000));
            if (numbers.size() > 100)
                numbers.remove(random.nextInt(numbers.size()));
            assertEquals(numbers.stream().filter(number -> number % 3 != 0).sorted().toList(), copy);
        }
        System.out.println("view: " + view.hashCode());
    }
}
