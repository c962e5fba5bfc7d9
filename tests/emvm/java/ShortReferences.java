import java.lang.ref.WeakReference;

/** Makes weak references that die at once. */
public class ShortReferences {
    static WeakReference<Object> last;

    public static void main(String[] args) {
        for (int i = 0; i < 600_000; i++)
            last = new WeakReference<>(new Object());
    }
}
