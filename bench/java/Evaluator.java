/** Virtual calls: a tree-walking interpreter adds up the lengths of Collatz sequences. */
public final class Evaluator implements Program {
    abstract static class Node {
        abstract int value(int[] variables);
    }

    static final class Literal extends Node {
        final int number;

        Literal(int number) {
            this.number = number;
        }

        int value(int[] variables) {
            return number;
        }
    }

    static final class Variable extends Node {
        final int index;

        Variable(int index) {
            this.index = index;
        }

        int value(int[] variables) {
            return variables[index];
        }

        Node assign(Node source) {
            return new Node() {
                int value(int[] variables) {
                    return variables[index] = source.value(variables);
                }
            };
        }
    }

    static Node add(Node left, Node right) {
        return new Node() {
            int value(int[] variables) {
                return left.value(variables) + right.value(variables);
            }
        };
    }

    static Node times(Node left, Node right) {
        return new Node() {
            int value(int[] variables) {
                return left.value(variables) * right.value(variables);
            }
        };
    }

    static Node and(Node left, Node right) {
        return new Node() {
            int value(int[] variables) {
                return left.value(variables) & right.value(variables);
            }
        };
    }

    static Node shift(Node left, Node right) {
        return new Node() {
            int value(int[] variables) {
                return left.value(variables) >> right.value(variables);
            }
        };
    }

    static Node choose(Node test, Node yes, Node no) {
        return new Node() {
            int value(int[] variables) {
                return test.value(variables) != 0 ? yes.value(variables) : no.value(variables);
            }
        };
    }

    static Node loop(Node test, Node first, Node second) {
        return new Node() {
            int value(int[] variables) {
                while (test.value(variables) != 0) {
                    first.value(variables);
                    second.value(variables);
                }
                return 0;
            }
        };
    }

    private final Node collatz;

    public Evaluator() {
        Variable n = new Variable(0);
        Variable steps = new Variable(1);
        Node one = new Literal(1);
        Node next = choose(and(n, one), add(times(n, new Literal(3)), one), shift(n, one));
        collatz = loop(add(n, new Literal(-1)), n.assign(next), steps.assign(add(steps, one)));
    }

    public long round() {
        int[] variables = new int[2];
        for (int start = 1; start <= 1000; start++) {
            variables[0] = start;
            collatz.value(variables);
        }
        return variables[1];
    }
}
