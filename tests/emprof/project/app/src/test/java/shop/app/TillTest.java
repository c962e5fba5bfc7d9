package shop.app;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TillTest {
    @Test
    public void servesEveryone() {
        assertEquals(12502500, Till.serve(5000));
    }
}
