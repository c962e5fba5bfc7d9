package programs;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.function.IntUnaryOperator;

/** Calls a class through reflection, a proxy and a method handle. Arguments: loaders, and calls in each. */
public class Generated {
    public static void main(String[] args) throws Throwable {
        byte[] bytes = Loaders.pluginBytes();
        int calls = Integer.parseInt(args[1]);
        long sum = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            Class<?> type = new Loaders.Own().define(bytes);
            Object plugin = Loaders.make(type);
            Method method = type.getMethod("applyAsInt", int.class);
            MethodHandle handle = MethodHandles.publicLookup().unreflect(method).bindTo(plugin);
            IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(type.getClassLoader(),
                new Class<?>[] {IntUnaryOperator.class}, (self, called, values) -> method.invoke(plugin, values));
            for (int call = 0; call < calls; call++) {
                sum += proxy.applyAsInt(1) + (int) handle.invokeExact(1);
            }
        }
        System.gc();
        System.out.println(sum);
    }
}
