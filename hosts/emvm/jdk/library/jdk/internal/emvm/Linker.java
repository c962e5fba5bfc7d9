package jdk.internal.emvm;

import java.util.Arrays;

/**
 * Writes a class for a lambda, a concatenation or a record's method. Its first method is static,
 * and stands for the call. emvm checks no access for the class, so it may use private members.
 *
 * <p>The VM gives words: the class's name, the caller's, the call's name and descriptor, the
 * bootstrap method and its arguments. A method handle takes four words, as in {@link Member}.
 */
final class Linker {
    private static final int BOOTSTRAP = 4;

    static byte[] link(String[] words) {
        Member bootstrap = new Member(words, BOOTSTRAP);
        String[] arguments = Arrays.copyOfRange(words, BOOTSTRAP + Member.WORDS, words.length);
        return switch (bootstrap.owner) {
            case "java/lang/invoke/LambdaMetafactory" ->
                    Lambdas.write(words[0], words[1], words[2], words[3], arguments);
            case "java/lang/invoke/StringConcatFactory" ->
                    Concatenation.write(words[0], words[3], arguments);
            default -> Records.write(words[0], words[2], words[3], arguments);
        };
    }
}
