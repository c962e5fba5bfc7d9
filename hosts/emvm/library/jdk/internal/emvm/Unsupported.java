package jdk.internal.emvm;

/** The error for what emvm leaves out, as throw_unsupported makes it in C. */
public final class Unsupported {
    private Unsupported() {}

    public static Error error(String feature, String where) {
        return new UnsatisfiedLinkError("emvm does not support " + feature + " (" + where + ")");
    }
}
