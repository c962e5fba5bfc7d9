package apps;

import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.parser.Parser;

/** Jsoup PAGES: parses untidy HTML, and queries it. */
public final class Jsoup {
    private static final String[] QUERIES = {
        "article > h2 a[href^=/]", "tr:nth-child(odd) td.price", "p:contains(ation) b", "ul li:last-child"
    };

    private static String page(Words words) {
        StringBuilder html = new StringBuilder("<!doctype html><title>" + words.text(4) + "</title>");
        for (int i = 0; i < 30; i++) {
            html.append("<article id=a" + i + " class='post " + words.word() + "'><h2><a href=\"/" + words.word()
                + "\" onclick='track(this)'>" + words.text(4) + "</a></h2><p>" + words.text(30) + " &amp; <b><i>"
                + words.text(3) + "</b> &eacute;</i><!-- " + words.word() + " --><p>" + words.text(20) + "<ul>");
            for (int item = words.below(5); item >= 0; item--)
                html.append("<li>" + words.text(3));
            html.append("</ul><table>");
            for (int row = words.below(5); row >= 0; row--)
                html.append("<tr><td>" + words.word() + "<td class=price>&euro;" + words.below(900));
            html.append("</table><script>if (a < " + i + ") show()</script></article>");
        }
        return html.toString();
    }

    public static void main(String[] args) {
        Words words = new Words();
        int count = Integer.parseInt(args[0]);
        String[] pages = Stream.generate(() -> page(words)).limit(Math.min(count, 20)).toArray(String[]::new);
        Checksum results = new Checksum();
        for (int i = 0; i < count; i++) {
            Document document = Parser.parse(pages[i % pages.length], "https://shop.example/");
            for (String query : QUERIES)
                results.add(document.select(query).text());
        }
        System.out.println("results: " + results);
    }
}
