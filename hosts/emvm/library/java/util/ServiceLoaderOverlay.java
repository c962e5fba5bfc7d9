package java.util;

import jdk.internal.emvm.Unsupported;

/**
 * The JDK's own services have no providers, as the modules with those are absent. RandomGenerator
 * cannot do without one, so it is refused as a program's service is.
 */
final class ServiceLoaderOverlay {
    public static Iterator<?> newLookupIterator(ServiceLoader<?> self) {
        String text = self.toString();
        String service = text.substring(text.indexOf('[') + 1, text.length() - 1);
        if (service.equals("java.util.random.RandomGenerator")
                || jdk.internal.loader.BootLoader.loadClassOrNull(service) == null) {
            throw Unsupported.error("service providers", service);
        }
        return Collections.emptyIterator();
    }
}
