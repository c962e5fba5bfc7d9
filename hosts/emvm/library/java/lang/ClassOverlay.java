package java.lang;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Objects;
import jdk.internal.emvm.Unsupported;
import jdk.internal.loader.BootLoader;
import jdk.internal.reflect.ReflectionFactory;

/** Reflection without the lists of members, and every class in its loader's unnamed module. */
final class ClassOverlay {
    private static native Field findField(Class<?> type, String name);

    private static native Constructor<?> findConstructor(Class<?> type);

    private static native Object[] enumValues(Class<?> type);

    public static Module getModule(Class<?> self) {
        ClassLoader loader = self.getClassLoader0();
        return loader == null ? BootLoader.getUnnamedModule() : loader.getUnnamedModule();
    }

    public static Object[] getEnumConstantsShared(Class<?> self) {
        return self.isEnum() ? enumValues(self) : null;
    }

    public static Field getDeclaredField(Class<?> self, String name) throws NoSuchFieldException {
        Field field = findField(self, Objects.requireNonNull(name));
        if (field == null) {
            throw new NoSuchFieldException(name);
        }
        return ReflectionFactory.getReflectionFactory().copyField(field);
    }

    public static Constructor<?> getConstructor0(Class<?> self, Class<?>[] parameters, int which)
            throws NoSuchMethodException {
        if (parameters != null && parameters.length > 0) {
            throw Unsupported.error("reflection on constructors with arguments", self.getName());
        }
        Constructor<?> found = findConstructor(self);
        if (found == null || which == Member.PUBLIC && !Modifier.isPublic(found.getModifiers())) {
            throw new NoSuchMethodException(self.getName() + ".<init>()");
        }
        return found;
    }
}
