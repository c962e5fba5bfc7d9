package jdk.internal.emvm;

import java.util.Arrays;

/**
 * Writes a class for each call that HotSpot would run through method handles. Its first method is
 * static, and stands for the call. emvm checks no access, so the class may use private members.
 *
 * <p>The VM gives words: the class's name, the call's name and descriptor, and for invokedynamic
 * the bootstrap method and its arguments. A method handle takes four words, as in {@link Member}.
 */
final class Linker {
    private static final int BOOTSTRAP = 3;

    static byte[] linkDynamicCall(String[] words) {
        Member bootstrap = new Member(words, BOOTSTRAP);
        String[] arguments = Arrays.copyOfRange(words, BOOTSTRAP + Member.WORDS, words.length);
        String where = bootstrap.owner + "." + bootstrap.name;
        return switch (where) {
            case "java/lang/invoke/LambdaMetafactory.metafactory",
                    "java/lang/invoke/LambdaMetafactory.altMetafactory" ->
                    Lambdas.write(words[0], words[1], words[2], arguments);
            case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants",
                    "java/lang/invoke/StringConcatFactory.makeConcat" ->
                    Concatenation.write(words[0], words[2], arguments);
            case "java/lang/runtime/ObjectMethods.bootstrap" ->
                    Records.write(words[0], words[1], words[2], arguments);
            default -> throw Unsupported.error("this bootstrap method", where.replace('/', '.'));
        };
    }

    static byte[] linkVarHandleCall(String[] words) {
        return VarHandleCalls.write(words[0], words[1], words[2]);
    }
}
