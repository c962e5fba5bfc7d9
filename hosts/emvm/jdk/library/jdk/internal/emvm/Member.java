package jdk.internal.emvm;

/** A method-handle constant. */
final class Member {
    static final int WORDS = 4;

    final int kind;
    final String owner;
    final String name;
    final String descriptor;

    Member(String[] words, int start) {
        kind = Integer.parseInt(words[start]);
        owner = words[start + 1];
        name = words[start + 2];
        descriptor = words[start + 3];
    }
}
