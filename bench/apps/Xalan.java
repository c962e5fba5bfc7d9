package apps;

import java.io.File;
import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.xalan.processor.TransformerFactoryImpl;

/** Xalan STYLESHEET ROUNDS: parses catalogues with Xerces, and turns them into HTML. */
public final class Xalan {
    private static String catalogue(Words words) {
        StringBuilder xml = new StringBuilder("<catalogue>");
        for (int id = 0; id < 40; id++)
            xml.append("<book id='b").append(id).append("' shelf='").append(words.below(6))
                .append("' see='b").append(words.below(40)).append("'><title>").append(words.text(3))
                .append("</title><price>").append(words.below(9000) / 100.0).append("</price><about>")
                .append(words.text(9)).append(" &amp; <em>").append(words.word()).append("</em></about></book>");
        return xml.append("</catalogue>").toString();
    }

    public static void main(String[] args) throws Exception {
        Templates stylesheet = new TransformerFactoryImpl().newTemplates(new StreamSource(new File(args[0])));
        Words words = new Words();
        Checksum pages = new Checksum();
        for (int round = Integer.parseInt(args[1]); round > 0; round--) {
            StringWriter page = new StringWriter();
            stylesheet.newTransformer().transform(new StreamSource(new StringReader(catalogue(words))),
                                                  new StreamResult(page));
            pages.add(page);
        }
        System.out.println("pages: " + pages);
    }
}
