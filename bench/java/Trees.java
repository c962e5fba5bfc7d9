/** Allocation: short-lived binary trees, and a persistent search tree that copies its path. */
public final class Trees implements Program {
    record Node(Node left, int key, Node right) {}

    private static Node full(int depth) {
        return depth == 0 ? null : new Node(full(depth - 1), depth, full(depth - 1));
    }

    private static Node insert(Node node, int key) {
        if (node == null)
            return new Node(null, key, null);
        if (key < node.key())
            return new Node(insert(node.left(), key), node.key(), node.right());
        return key == node.key() ? node : new Node(node.left(), node.key(), insert(node.right(), key));
    }

    private static long weigh(Node node) {
        return node == null ? 1 : weigh(node.left()) * 3 + node.key() + weigh(node.right());
    }

    public long round() {
        long sum = 0;
        for (int i = 0; i < 40; i++)
            sum += weigh(full(8 + i % 5));
        Dice dice = new Dice(5);
        Node root = null;
        for (int i = 0; i < 4000; i++)
            root = insert(root, dice.roll(100000));
        return sum + weigh(root);
    }
}
