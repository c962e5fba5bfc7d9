import java.io.StringReader;

/** What compilers add, in Java 8. main takes every way that was written, and no other. A comment gives a line's branches. */
public class Added {
    static int count;

    interface Checked {
        static void check(int n) {
            assert n >= 0;
        }
    }

    static class Resource implements AutoCloseable {
        public void close() {
            count++;
        }
    }

    enum Side { LEFT, RIGHT }

    static void plainFinally(boolean flag) {
        try {
            count++;
        } finally {
            if (flag) // 2
                count++;
        }
    }

    static int finallyWithExits(int n) {
        for (int i = 0; i < 2; i++) { // 2
            try {
                if (n == 0) // 2
                    return 1;
                if (n == 1) // 2
                    continue;
                if (n == 2) // 2
                    break;
                count += 10 / (n - 3);
            } catch (ArithmeticException e) {
                count--;
            } finally {
                count += n > 2 ? 1 : 2; // 2
            }
        }
        return 0;
    }

    static void emptyCatch(int n) {
        try {
            count += 10 / n;
        } catch (ArithmeticException e) {
        } finally {
            if (n == 0) // 2
                count++;
        }
    }

    static void nestedFinally(boolean flag) {
        try {
            count++;
        } finally {
            try {
                count++;
            } finally {
                if (flag) // 2
                    count++;
            }
        }
    }

    @SuppressWarnings("finally")
    static int finallyReturns(boolean flag) {
        try {
            count++;
        } finally {
            return flag ? 1 : 2; // 2
        }
    }

    static void onlyThrows(boolean flag) {
        try {
            throw new IllegalStateException();
        } finally {
            if (flag) // 2
                count++;
        }
    }

    static void switchInFinally(String word) {
        try {
            count++;
        } finally {
            switch (word) { // 2
            case "a":
                count++;
                break;
            default:
                count--;
            }
        }
    }

    static int locked(Object lock, boolean flag) {
        synchronized (lock) {
            if (flag) // 2
                return 1;
            count++;
        }
        return 0;
    }

    static Resource open() {
        return new Resource();
    }

    static void oneResource() {
        try (Resource resource = open()) {
            count++;
        }
    }

    static int resources(boolean flag) throws Exception {
        try (Resource first = new Resource();
             AutoCloseable second = open();
             StringReader third = new StringReader("")) {
            if (flag) // 2
                return 1;
            count++;
        }
        return 0;
    }

    static int resourceReturns(int n) {
        try (Resource resource = open()) {
            return 10 / n;
        } catch (ArithmeticException e) {
            return 0;
        } finally {
            count++;
        }
    }

    static void resourceInLoop() {
        for (int i = 0; ; i++) {
            try (Resource resource = open()) {
                if (i == 0) // 2
                    continue;
                if (i == 2) // 2
                    break;
                count++;
            }
        }
    }

    static void bodyThrows() {
        try (Resource resource = open()) {
            throw new IllegalStateException();
        }
    }

    static void asserts(int n) {
        assert n >= 0;
        assert n >= 0 && n < 9
            : "not " + n;
        assert n == 0 || n == 1; // 2
    }

    static int words(String word) {
        switch (word) { // 4
        case "Aa":
            return 1;
        case "BB":
            return 2;
        case "c":
        case "d":
            return 3;
        default:
            return 0;
        }
    }

    static void wordsWithoutDefault(String word) {
        switch (word) { // 2
        case "c":
            count++;
        }
    }

    static int sides(Side side) {
        switch (side) { // 2
        case LEFT:
            return 1;
        default:
            return 2;
        }
    }

    static void fails(Runnable action) {
        try {
            action.run();
        } catch (IllegalStateException e) {
            count++;
        }
    }

    public static void main(String[] args) throws Exception {
        for (boolean flag : new boolean[] {false, true}) { // 2
            plainFinally(flag);
            nestedFinally(flag);
            finallyReturns(flag);
            fails(() -> onlyThrows(flag));
            locked(args, flag);
            resources(flag);
        }
        for (int n = 0; n < 5; n++) { // 2
            finallyWithExits(n);
            emptyCatch(n);
            resourceReturns(n);
            asserts(n % 2);
            Checked.check(n);
            sides(Side.values()[n % 2]);
        }
        for (String word : "a Aa BB c".split(" ")) { // 2
            switchInFinally(word);
            words(word);
            wordsWithoutDefault(word);
        }
        oneResource();
        resourceInLoop();
        fails(Added::bodyThrows);
        fails(Added::oneResource);
    }
}
