import java.io.StringReader;

/** Code within, or much like, what compilers add. A comment marks each line that is not fully tested. */
public class Written {
    static int count;

    enum Tide { LOW, HIGH }

    static void inFinally(boolean flag) {
        try {
            count++;
        } finally {
            if (flag) // missed
                count++; // missed
        }
    }

    static void ownClose(StringReader reader) {
        try (StringReader other = new StringReader("")) {
            if (reader != null) // missed
                reader.close(); // missed
        }
    }

    static void ownFailure(int n) {
        if (n < 0) // missed
            throw new AssertionError(); // missed
    }

    static int ownDefault(Tide tide) {
        return switch (tide) { // missed
            default -> throw new IncompatibleClassChangeError(); // missed
            case LOW -> 1;
        };
    }

    static int ownHash(String word) {
        switch (word.hashCode()) { // missed
        case 97:
            if (word.equals("a")) // missed
                return 1;
        }
        return 0; // missed
    }

    static int untestedCase(String word) {
        switch (word) { // missed
        case "a":
            return 1;
        default:
            return 0; // missed
        }
    }

    static class Unmade { // missed
        int size() { return 1; } // missed
    }

    public static void main(String[] args) {
        inFinally(false);
        ownClose(null);
        ownFailure(0);
        ownDefault(Tide.LOW);
        ownHash("a");
        untestedCase("a");
    }
}
