import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;

/** Debian's Rhino compiles a script to classes, and runs it. */
public final class Rhino implements Program {
    private final Context context = Context.enter();
    private final Scriptable scope = context.initStandardObjects();
    private final Script script = context.compileString("""
            (function () {
                var seen = {}, words = [];
                for (var i = 0; i < 3000; i++) {
                    var word = "w" + i * 7919 % 613;
                    if (!seen[word]) words.push(word);
                    seen[word] = (seen[word] || 0) + 1;
                }
                return words.sort().map(function (word) { return seen[word]; }).join().length;
            })()""", "words", 1, null);

    public long round() {
        return ((Number) script.exec(context, scope)).longValue();
    }
}
