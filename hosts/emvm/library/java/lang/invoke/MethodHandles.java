package java.lang.invoke;

import java.nio.ByteOrder;
import jdk.internal.misc.Unsafe;
import jdk.internal.reflect.Reflection;

/** Replaces the JDK's MethodHandles with the part that makes VarHandles. It checks no access. */
public class MethodHandles {
    private MethodHandles() {}

    public static Lookup lookup() {
        return new Lookup(Reflection.getCallerClass());
    }

    public static Lookup privateLookupIn(Class<?> target, Lookup caller) {
        return new Lookup(target);
    }

    public static VarHandle arrayElementVarHandle(Class<?> array) {
        return VarHandle.ofElements(array);
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return VarHandle.ofBytes(view, order);
    }

    public static final class Lookup {
        private final Class<?> lookupClass;

        private Lookup(Class<?> lookupClass) {
            this.lookupClass = lookupClass;
        }

        public Class<?> lookupClass() {
            return lookupClass;
        }

        public Class<?> ensureInitialized(Class<?> target) {
            Unsafe.getUnsafe().ensureClassInitialized(target);
            return target;
        }

        public VarHandle findVarHandle(Class<?> holder, String name, Class<?> type)
                throws NoSuchFieldException {
            return find(holder, name, type, false);
        }

        public VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type)
                throws NoSuchFieldException {
            return find(ensureInitialized(holder), name, type, true);
        }

        private static VarHandle find(Class<?> holder, String name, Class<?> type, boolean isStatic)
                throws NoSuchFieldException {
            try {
                return VarHandle.ofField(holder, name, type, isStatic);
            } catch (InternalError e) {
                throw new NoSuchFieldException(name);
            }
        }
    }
}
