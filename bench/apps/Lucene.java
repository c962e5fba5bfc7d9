package apps;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/** Lucene DOCUMENTS QUERIES: builds an index in files, and searches it. */
public final class Lucene {
    private static final String[] FORMS = {"A B", "+A +B", "\"A B\"~3", "A -B", "title:A^2 B", "A* B", "A~1"};
    private static final Analyzer ANALYZER = new EnglishAnalyzer();
    private static final Words WORDS = new Words();

    /** Segments are cut and merged by their number of documents, so every VM builds the same index. */
    private static void index(Directory directory, int documents) throws IOException {
        IndexWriterConfig config = new IndexWriterConfig(ANALYZER);
        config.setMaxBufferedDocs(2000).setRAMBufferSizeMB(IndexWriterConfig.DISABLE_AUTO_FLUSH);
        config.setMergePolicy(new LogDocMergePolicy()).setMergeScheduler(new SerialMergeScheduler());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (int id = 0; id < documents; id++) {
                Document document = new Document();
                document.add(new StringField("id", Integer.toString(id), Field.Store.YES));
                document.add(new TextField("title", WORDS.text(5), Field.Store.YES));
                document.add(new TextField("body", WORDS.text(40 + WORDS.below(120)), Field.Store.NO));
                document.add(new NumericDocValuesField("year", WORDS.below(2000)));
                writer.addDocument(document);
            }
        }
    }

    private static Checksum search(IndexSearcher searcher, int queries) throws Exception {
        QueryParser parser = new QueryParser("body", ANALYZER);
        Sort byYear = new Sort(new SortField("year", SortField.Type.LONG));
        Checksum hits = new Checksum();
        for (int i = 0; i < queries; i++) {
            Query query = parser.parse(FORMS[i % FORMS.length].replace("A", WORDS.word()).replace("B", WORDS.word()));
            for (ScoreDoc hit : (i % 5 == 0 ? searcher.search(query, 10, byYear) : searcher.search(query, 10)).scoreDocs)
                hits.add(searcher.doc(hit.doc).get("title"));
        }
        return hits;
    }

    public static void main(String[] args) throws Exception {
        try (Directory directory = FSDirectory.open(Files.createTempDirectory("lucene"))) {
            index(directory, Integer.parseInt(args[0]));
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                System.out.println(reader.numDocs() + " documents, " + reader.getSumTotalTermFreq("body") + " words");
                System.out.println("hits: " + search(new IndexSearcher(reader), Integer.parseInt(args[1])));
            }
        }
    }
}
