package apps;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.stream.Stream;

/** Re2j LINES: RE2/J splits the lines of a server's log into fields, searches them and masks addresses. */
public final class Re2j {
    private static final Pattern FIELDS = Pattern.compile("^(\\S+) \"(GET|POST) ([^ ?]*)\\??(\\S*)\" (\\d{3}) (.*)$");
    private static final Pattern MAIL = Pattern.compile("[\\w.+-]+@([\\w-]+\\.)+[a-z]{2,}");
    private static final List<Pattern> SEARCHES =
        Stream.of("(?i)\\b(pre|con)\\w+(ing|ation)\\b", "(\\d{1,3}\\.){3}\\d{1,3}", "\\w+ly\\s+\\w+ed", "[?&]id=(\\d+)")
            .map(Pattern::compile).toList();

    private static String line(Words words) {
        return "10.0." + words.below(256) + "." + words.below(256) + (words.below(4) == 0 ? " \"POST /" : " \"GET /")
            + words.word() + "/" + words.word() + "?id=" + words.below(100_000) + "\" " + (200 + 100 * words.below(4))
            + " " + words.text(10) + " <" + words.word() + "@" + words.word() + ".example> " + words.text(5);
    }

    public static void main(String[] args) {
        Words words = new Words();
        Checksum found = new Checksum();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            String line = line(words);
            Matcher fields = FIELDS.matcher(line);
            if (!fields.matches())
                throw new IllegalStateException("no fields in " + line);
            found.add(fields.group(3));
            found.add(MAIL.matcher(fields.group(6)).replaceAll("someone@$1"));
            for (Pattern search : SEARCHES)
                for (Matcher match = search.matcher(line); match.find();)
                    found.add(match.group());
        }
        System.out.println("found: " + found);
    }
}
