/** Floating point: bodies under gravity, and a product of matrices. */
public final class Orbits implements Program {
    private static final double STEP = 0.001;

    static final class Body {
        double x, y, z, vx, vy, vz, mass;

        void attract(Body other) {
            double dx = x - other.x, dy = y - other.y, dz = z - other.z;
            double squared = dx * dx + dy * dy + dz * dz + 0.01;
            double force = STEP / (squared * Math.sqrt(squared));
            push(-force * other.mass, dx, dy, dz);
            other.push(force * mass, dx, dy, dz);
        }

        void push(double by, double dx, double dy, double dz) {
            vx += dx * by;
            vy += dy * by;
            vz += dz * by;
        }

        void move() {
            x += vx * STEP;
            y += vy * STEP;
            z += vz * STEP;
        }
    }

    private static void advance(Body[] bodies) {
        for (int i = 0; i < bodies.length; i++) {
            for (int j = i + 1; j < bodies.length; j++)
                bodies[i].attract(bodies[j]);
        }
        for (Body body : bodies)
            body.move();
    }

    private static float[][] square(float[][] matrix) {
        int size = matrix.length;
        float[][] product = new float[size][size];
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < size; k++) {
                for (int j = 0; j < size; j++)
                    product[i][j] += matrix[i][k] * matrix[k][j];
            }
        }
        return product;
    }

    public long round() {
        Dice dice = new Dice(6);
        Body[] bodies = new Body[64];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = dice.roll(1000) / 100.0;
            body.y = dice.roll(1000) / 100.0;
            body.z = dice.roll(1000) / 100.0;
            body.mass = 1 + dice.roll(10);
        }
        for (int step = 0; step < 60; step++)
            advance(bodies);
        float[][] gaps = new float[bodies.length][bodies.length];
        for (int i = 0; i < bodies.length; i++) {
            for (int j = 0; j < bodies.length; j++)
                gaps[i][j] = (float) Math.abs(bodies[i].x - bodies[j].y);
        }
        return Double.doubleToLongBits(bodies[0].vx) + (long) square(square(gaps))[3][5];
    }
}
