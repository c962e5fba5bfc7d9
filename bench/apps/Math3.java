package apps;

import java.util.Random;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;
import org.apache.commons.math3.util.MathArrays;

/** Math3 ROUNDS: Commons Math multiplies and decomposes matrices, and filters a signal. */
public final class Math3 {
    private static final Random RANDOM = new Random(1);
    private static final Checksum RESULTS = new Checksum();

    private static double[] noise(int length) {
        double[] values = new double[length];
        for (int i = 0; i < length; i++)
            values[i] = RANDOM.nextDouble() - 0.5;
        return values;
    }

    private static void analyse(int observations, int variables) {
        RealMatrix data = MatrixUtils.createRealMatrix(observations, variables);
        for (int i = 0; i < observations; i++)
            data.setRow(i, noise(variables));
        RealMatrix gram = data.transpose().multiply(data);
        RESULTS.add(new LUDecomposition(gram).getSolver().getInverse().getTrace());
        RESULTS.add(new CholeskyDecomposition(gram).getL().getTrace());
        RESULTS.add(new QRDecomposition(data).getSolver().solve(data.getColumnVector(0)).getNorm());
    }

    private static void filter(int samples, int taps) {
        double[] signal = MathArrays.convolve(noise(samples - taps + 1), noise(taps));
        FastFourierTransformer fourier = new FastFourierTransformer(DftNormalization.STANDARD);
        RESULTS.add(fourier.transform(signal, TransformType.FORWARD)[taps].abs());
    }

    public static void main(String[] args) {
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            analyse(160, 80);
            filter(8192, 129);
        }
        System.out.println("results: " + RESULTS);
    }
}
