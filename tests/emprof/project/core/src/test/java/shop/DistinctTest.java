package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class DistinctTest {
    @Test
    public void countsEachIdOnce() {
        int[] ids = new int[4000];
        for (int i = 0; i < ids.length; i++) ids[i] = i / 2;
        assertEquals(2000, Orders.distinct(ids));
    }
}
