package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TotalTest {
    @Test
    public void addsPrices() {
        assertEquals(6, Orders.total(new int[] {1, 2, 3}));
    }
}
