/** Polymorphic calls: most shapes are of two classes, and a few are of three more. */
public final class Shapes implements Program {
    interface Shape {
        int area();

        boolean contains(int x, int y);
    }

    record Box(int width, int height) implements Shape {
        public int area() {
            return width * height;
        }

        public boolean contains(int x, int y) {
            return x < width & y < height;
        }
    }

    record Disc(int radius) implements Shape {
        public int area() {
            return radius * radius * 355 / 113;
        }

        public boolean contains(int x, int y) {
            return x * x + y * y < radius * radius;
        }
    }

    record Wedge(int side) implements Shape {
        public int area() {
            return side * side / 2;
        }

        public boolean contains(int x, int y) {
            return x + y < side;
        }
    }

    record Moved(Shape shape, int by) implements Shape {
        public int area() {
            return shape.area();
        }

        public boolean contains(int x, int y) {
            return shape.contains(x - by, y - by);
        }
    }

    record Ring(Shape outer, Shape inner) implements Shape {
        public int area() {
            return outer.area() - inner.area();
        }

        public boolean contains(int x, int y) {
            return outer.contains(x, y) && !inner.contains(x, y);
        }
    }

    private final Shape[] shapes = new Shape[1000];

    public Shapes() {
        Dice dice = new Dice(1);
        for (int i = 0; i < shapes.length; i++) {
            int size = 10 + dice.roll(50);
            int kind = dice.roll(100);
            shapes[i] = kind < 70 ? new Box(size, 70 - size)
                : kind < 94       ? new Disc(size)
                : kind < 96       ? new Wedge(size)
                : kind < 98       ? new Moved(new Box(size, size), 3)
                                  : new Ring(new Disc(size), new Disc(size / 2));
        }
    }

    private long covered(int x, int y) {
        long area = 0;
        for (Shape shape : shapes)
            area += shape.area() * (shape.contains(x, y) ? 2 : 1);
        return area;
    }

    public long round() {
        long sum = 0;
        for (int i = 0; i < 256; i++)
            sum = sum * 3 + covered(i % 16 * 4, i / 16 * 4);
        return sum;
    }
}
