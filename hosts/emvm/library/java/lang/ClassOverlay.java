package java.lang;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import jdk.internal.emvm.Unsupported;
import jdk.internal.loader.BootLoader;
import jdk.internal.reflect.Reflection;
import jdk.internal.reflect.ReflectionFactory;

/** Reflection without the lists of members, and every class in its loader's unnamed module. */
final class ClassOverlay {
    private static native Field findField(Class<?> type, String name);

    private static native Constructor<?> findConstructor(Class<?> type, String descriptor,
            Class<?>[] parameters);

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

    /** A fork-join task looks for these two, to throw another thread's exception afresh. */
    public static Constructor<?>[] getConstructors(Class<?> self) {
        if (Reflection.getCallerClass() != ForkJoinTask.class) {
            throw Unsupported.error("this kind of reflection", "java.lang.Class.getConstructors");
        }
        List<Constructor<?>> found = new ArrayList<>();
        for (Constructor<?> constructor : new Constructor<?>[] {
                findConstructor(self, "()V", new Class<?>[0]),
                findConstructor(self, "(Ljava/lang/Throwable;)V", new Class<?>[] {Throwable.class})}) {
            if (constructor != null && Modifier.isPublic(constructor.getModifiers())) {
                found.add(constructor);
            }
        }
        return found.toArray(new Constructor<?>[0]);
    }

    public static Constructor<?> getConstructor0(Class<?> self, Class<?>[] parameters, int which)
            throws NoSuchMethodException {
        StringBuilder types = new StringBuilder();
        parameters = parameters == null ? new Class<?>[0] : parameters;
        for (Class<?> parameter : parameters) {
            types.append(parameter.descriptorString());
        }
        Constructor<?> found = findConstructor(self, "(" + types + ")V", parameters);
        if (found == null || which == Member.PUBLIC && !Modifier.isPublic(found.getModifiers())) {
            throw new NoSuchMethodException(self.getName() + ".<init>(" + types + ")");
        }
        // The JDK makes its security providers' classes so, with one object as the argument.
        if (parameters.length > 0 && !self.getName().startsWith("sun.security.")) {
            throw Unsupported.error("reflection on constructors with arguments", self.getName());
        }
        return found;
    }
}
