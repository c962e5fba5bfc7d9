/** A xorshift generator, so that inputs are the same on every VM. */
final class Dice {
    private int state;

    Dice(int seed) {
        state = seed;
    }

    /** A number from 0 up to, but not including, the bound. */
    int roll(int bound) {
        state ^= state << 13;
        state ^= state >>> 17;
        state ^= state << 5;
        return (state >>> 1) % bound;
    }
}
