package jdk.internal.util;

import java.util.HashMap;
import java.util.Map;

/** The system properties. The locale is English, as java.base has the data of no other. */
final class SystemPropsOverlay {
    private static Map<String, String> properties;

    /** Called by the VM, with pairs of keys and values, and with the -D options. */
    static void prepare(String[] facts, String[] options) {
        properties = new HashMap<>();
        put(facts);
        String home = properties.get("java.home");
        String encoding = properties.get("native.encoding");
        put("file.encoding", encoding,
            "sun.jnu.encoding", encoding,
            "file.separator", "/",
            "path.separator", ":",
            "line.separator", "\n",
            "java.io.tmpdir", "/tmp",
            "java.library.path", "",
            "sun.boot.library.path", home + "/lib",
            "java.vm.name", "emvm",
            "java.vm.vendor", "libem",
            "java.vm.info", "mixed mode",
            "java.vm.specification.name", "Java Virtual Machine Specification",
            "java.vm.specification.vendor", "Oracle Corporation",
            "java.vm.specification.version", "17",
            "os.arch", "amd64",
            "sun.arch.data.model", "64",
            "sun.cpu.endian", "little",
            "sun.io.unicode.encoding", "UnicodeLittle",
            "sun.nio.MaxDirectMemorySize", "-1",
            "user.language", "en");
        for (String option : options) {
            int equals = option.indexOf('=');
            if (equals < 0) {
                put(option, "");
            } else {
                put(option.substring(0, equals), option.substring(equals + 1));
            }
        }
    }

    private static void put(String... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
    }

    public static Map<String, String> initProperties() {
        return properties;
    }
}
