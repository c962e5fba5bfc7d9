import static org.junit.Assert.assertEquals;

import java.util.HashSet;
import java.util.Set;
import javafx.util.Pair;
import org.junit.Test;

public class PairTest {
    @Test
    public void equalPairsAreOneKey() {
        Set<Pair<Integer, String>> pairs = new HashSet<>();
        for (int i = 0; i < 100; i++)
            pairs.add(new Pair<>(i % 4, "v" + i % 6));
        assertEquals(12, pairs.size());
        System.out.println("pairs: " + pairs.size());
    }
}
