import java.util.HashMap;
import java.util.Map;

/** Strings: builds a text, cuts it into words, and counts, changes and joins them. */
public final class Words implements Program {
    private static final String[] SYLLABLES = {"ka", "lo", "mi", "ren", "tu", "sha", "vor", "e"};

    private static String text() {
        Dice dice = new Dice(4);
        StringBuilder text = new StringBuilder();
        for (int word = 0; word < 12000; word++) {
            for (int i = dice.roll(3); i >= 0; i--)
                text.append(SYLLABLES[dice.roll(SYLLABLES.length)]);
            text.append(' ');
        }
        return text.toString();
    }

    private static int vowels(String word) {
        int count = 0;
        for (int i = 0; i < word.length(); i++) {
            if ("aeiou".indexOf(word.charAt(i)) >= 0)
                count++;
        }
        return count;
    }

    public long round() {
        String text = text();
        Map<String, int[]> counts = new HashMap<>();
        long sum = 0;
        for (int at = 0, end; (end = text.indexOf(' ', at)) >= 0; at = end + 1) {
            String word = text.substring(at, end);
            counts.computeIfAbsent(word, key -> new int[1])[0]++;
            sum += word.startsWith("ka") ? vowels(word) : word.compareTo("mi");
        }
        for (Map.Entry<String, int[]> entry : counts.entrySet()) {
            String line = entry.getKey().replace('a', 'A') + "=" + entry.getValue()[0];
            sum += new StringBuilder(line).reverse().toString().hashCode();
        }
        return sum;
    }
}
