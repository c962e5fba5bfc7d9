package shop;

/** Shop [STATUS]: two of its methods share one of a library. With STATUS, it waits for its input to end. */
public class Shop {
    static class Shelf {
        static int fill() { return lib.Sums.upTo(1000) + lib.Sums.upTo(1000) + lib.Sums.upTo(1000); }
    }

    static int count() { return lib.Sums.upTo(1000); }

    static int pack() { return lib.Sums.boxes(10).length; }

    public static void main(String[] args) throws Exception {
        System.out.println(Shelf.fill() + count() + pack() + shopping.Cart.size());
        if (args.length == 0) return;
        System.in.readAllBytes();
        System.exit(Integer.parseInt(args[0]));
    }
}
