package programs;

import java.util.function.IntUnaryOperator;

/** Runs a class in each of many loaders. */
public class Unloading {
    public static void main(String[] args) throws Exception {
        byte[] bytes = Loaders.pluginBytes();
        long sum = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            IntUnaryOperator plugin = Loaders.make(new Loaders.Own().define(bytes));
            sum += plugin.applyAsInt(1) + plugin.applyAsInt(1);
        }
        System.gc();
        System.out.println(sum);
    }
}
