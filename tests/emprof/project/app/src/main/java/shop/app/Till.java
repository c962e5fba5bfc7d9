package shop.app;

import java.util.LinkedList;
import java.util.List;
import shop.Orders;

public class Till {
    public static long serve(int customers) {
        List<int[]> line = new LinkedList<>();
        for (int i = 0; i < customers; i++) line.add(new int[] {i, 1});
        long takings = 0;
        while (!line.isEmpty()) takings += Orders.total(line.remove(0));
        return takings;
    }
}
