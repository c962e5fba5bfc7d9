import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Usage: Work [throw | STATUS]. Calls step() as often as each line of input says, and answers. */
public class Work {
    static int step(int n) {
        return n + 1;
    }

    public static void main(String[] args) throws Exception {
        step(0);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; System.out.println("done"))
            for (int n = 0; n < Integer.parseInt(line); ) n = step(n);
        if (args.length > 0 && args[0].equals("throw")) throw new IllegalStateException();
        if (args.length > 0) System.exit(Integer.parseInt(args[0]));
    }
}

class NoMain {}
