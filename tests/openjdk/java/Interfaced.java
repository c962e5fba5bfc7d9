/** JaCoCo starts the methods of a class and of each of these interfaces in a different way. */
public class Interfaced {
    interface Constant {
        Object ONE = new Object();
    }

    interface Defaulted {
        default int sign(long n) {
            return n < 0 ? -1 : 1;
        }
    }

    interface Both {
        Object TWO = new Object();

        static int count(int n) {
            while (n > 3) {
                if (n == 5) break;
                switch (n--) {
                    case 7: break;
                    case 8: continue;
                    default: n--;
                }
            }
            return n;
        }
    }

    public static void main(String[] args) {
        if (Constant.ONE == Both.TWO || new Defaulted() {}.sign(Both.count(10) + Both.count(8)) < 0) System.exit(1);
    }
}
