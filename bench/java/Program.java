/** One benchmark. Every round does the same work, and returns the same checksum. */
interface Program {
    long round();
}
