/** Arrays and branches: a quicksort, binary searches and an edit distance. */
public final class Sorting implements Program {
    private final int[] numbers = new int[12000];

    public Sorting() {
        Dice dice = new Dice(9);
        for (int i = 0; i < numbers.length; i++)
            numbers[i] = dice.roll(1 << 20);
    }

    private static void swap(int[] items, int i, int j) {
        int item = items[i];
        items[i] = items[j];
        items[j] = item;
    }

    private static void sort(int[] items, int low, int high) {
        if (low >= high)
            return;
        int pivot = items[(low + high) >>> 1];
        int i = low, j = high;
        while (i <= j) {
            while (items[i] < pivot)
                i++;
            while (items[j] > pivot)
                j--;
            if (i <= j)
                swap(items, i++, j--);
        }
        sort(items, low, j);
        sort(items, i, high);
    }

    private static int rank(int[] sorted, int item) {
        int low = 0, high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < item)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    /** The edit distance between the last two bits of the first items of each array. */
    private static int distance(int[] from, int[] to, int length) {
        int[] row = new int[length + 1];
        for (int j = 0; j <= length; j++)
            row[j] = j;
        for (int i = 0; i < length; i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < length; j++) {
                int changed = diagonal + (((from[i] ^ to[j]) & 3) == 0 ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(changed, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[length];
    }

    public long round() {
        int[] sorted = numbers.clone();
        sort(sorted, 0, sorted.length - 1);
        long sum = distance(numbers, sorted, 400);
        for (int i = 0; i < numbers.length; i += 2)
            sum = sum * 3 + rank(sorted, numbers[i]);
        return sum;
    }
}
