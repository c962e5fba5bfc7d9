package apps;

import java.util.Random;

/** Seeded text, in which a few words are common and most are rare. */
final class Words {
    private static final String[] SYLLABLES =
        "an ber con da el fin gor hu is jo ka lem mo nu or pre qui ra sto ti ul ver wa zen".split(" ");
    private static final String[] ENDINGS = {"", "", "", "s", "ed", "ing", "ation", "ly"};
    private final Random random = new Random(1);

    int below(int limit) {
        return random.nextInt(limit);
    }

    String word() {
        StringBuilder word = new StringBuilder();
        for (int rank = below(1 << (2 + below(14))) + 1; rank > 0; rank /= SYLLABLES.length)
            word.append(SYLLABLES[rank % SYLLABLES.length]);
        return word.append(ENDINGS[below(ENDINGS.length)]).toString();
    }

    String text(int words) {
        StringBuilder text = new StringBuilder(word());
        for (int i = 1; i < words; i++)
            text.append(below(12) == 0 ? ". " : " ").append(word());
        return text.toString();
    }
}
