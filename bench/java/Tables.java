import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Collections: builds a graph in a hash map, searches it, and counts distances in a tree map. */
public final class Tables implements Program {
    private static final int NODES = 4000;

    private static Map<Integer, List<Integer>> graph() {
        Dice dice = new Dice(3);
        Map<Integer, List<Integer>> edges = new HashMap<>();
        for (int i = 0; i < 4 * NODES; i++)
            edges.computeIfAbsent(i % NODES, key -> new ArrayList<>()).add(dice.roll(NODES));
        return edges;
    }

    private static Map<Integer, Integer> distances(Map<Integer, List<Integer>> edges, int start) {
        Map<Integer, Integer> found = new HashMap<>();
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        found.put(start, 0);
        queue.add(start);
        while (!queue.isEmpty()) {
            Integer node = queue.poll();
            int distance = found.get(node) + 1;
            for (Integer next : edges.get(node)) {
                if (found.putIfAbsent(next, distance) == null)
                    queue.add(next);
            }
        }
        return found;
    }

    public long round() {
        Map<Integer, List<Integer>> edges = graph();
        TreeMap<Integer, Integer> histogram = new TreeMap<>();
        for (int start = 0; start < 3; start++) {
            for (Map.Entry<Integer, Integer> entry : distances(edges, start).entrySet())
                histogram.merge(entry.getValue() * 8 + entry.getKey() % 8, 1, Integer::sum);
        }
        long sum = 0;
        for (Map.Entry<Integer, Integer> entry : histogram.entrySet())
            sum = sum * 31 + entry.getKey() * entry.getValue();
        return sum;
    }
}
