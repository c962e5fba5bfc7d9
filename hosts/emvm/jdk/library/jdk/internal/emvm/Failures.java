package jdk.internal.emvm;

import jdk.internal.access.SharedSecrets;

/** Words for the VM's exceptions, as java has them. */
final class Failures {
    /** It keeps none of the objects that the initialiser's exception may hold. */
    static Throwable ofInitializer(Throwable thrown) {
        String message = thrown.getMessage();
        Throwable error = new ExceptionInInitializerError("Exception " + thrown.getClass().getName()
                + (message == null ? "" : ": " + message)
                + " [in thread \"" + Thread.currentThread().getName() + "\"]");
        error.setStackTrace(thrown.getStackTrace());
        return error;
    }

    static String ofCast(Class<?> from, Class<?> to) {
        String homes = from.getModule() == to.getModule()
                ? from.getName() + " and " + to.getName() + " are in " + home(to)
                : from.getName() + " is in " + home(from) + "; " + to.getName() + " is in " + home(to);
        return "class " + from.getName() + " cannot be cast to class " + to.getName() + " (" + homes + ")";
    }

    private static String home(Class<?> type) {
        Module module = type.getModule();
        ClassLoader loader = type.getClassLoader();
        return (module.isNamed() ? "module " + module.getName() : "unnamed module") + " of loader "
                + (loader == null ? "'bootstrap'" : SharedSecrets.getJavaLangAccess().getLoaderNameID(loader));
    }
}
