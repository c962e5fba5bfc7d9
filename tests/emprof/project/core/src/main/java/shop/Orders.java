package shop;

import java.util.Collection;
import java.util.HashSet;

public class Orders {
    public static int distinct(int[] ids) {
        Collection<Integer> seen = new HashSet<>();
        for (int id : ids) {
            if (!seen.contains(id)) seen.add(id);
        }
        return seen.size();
    }

    public static long total(int[] prices) {
        long sum = 0;
        for (int price : prices) sum += price;
        return sum;
    }
}
