// Searches from the goal along reversed jumps, which never reaches a field that loses.
// Union-find skips the fields that already have their distance.
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

public class BackwardSearch {
    static final InputStream in = System.in;
    static final byte[] buffer = new byte[1 << 16];
    static int position, filled;
    static int[] skip;

    static int readByte() throws IOException {
        if (position == filled) {
            filled = Math.max(in.read(buffer), 0);
            position = 0;
        }
        return position < filled ? buffer[position++] : -1;
    }

    static int readInt() throws IOException {
        int c = readByte();
        while (c != -1 && c < '0') c = readByte();
        int number = 0;
        for (; c >= '0'; c = readByte()) number = number * 10 + c - '0';
        return number;
    }

    static int firstOpenFrom(int field) {
        while (skip[field] != field) {
            skip[field] = skip[skip[field]];
            field = skip[field];
        }
        return field;
    }

    public static void main(String[] args) throws IOException {
        int n = readInt();
        int k = readInt();
        int m = readInt();
        skip = new int[n];
        Arrays.setAll(skip, field -> field);
        // Linked lists of the jumps into each field. None starts on 0, so 0 ends a list.
        int[] firstInto = new int[n];
        int[] sibling = new int[n];
        for (int i = 0; i < m; i++) {
            int from = readInt();
            int to = readInt();
            sibling[from] = firstInto[to];
            firstInto[to] = from;
            // No roll is made from the start of a jump.
            skip[from] = from + 1;
        }

        int[] needed = new int[n];
        needed[0] = -1;
        int[] queue = new int[n];
        queue[0] = n - 1;
        int size = addChains(queue, 0, 1, firstInto, sibling, needed);
        for (int head = 0; head < size; head++) {
            int landing = queue[head];
            int first = size;
            for (int field; (field = firstOpenFrom(Math.max(landing - k, 0))) < landing; ) {
                skip[field] = field + 1;
                needed[field] = needed[landing] + 1;
                queue[size++] = field;
            }
            size = addChains(queue, first, size, firstInto, sibling, needed);
        }
        System.out.println(needed[0]);
    }

    // Jumps are free, so they are queued at once, before any field that needs more rolls.
    static int addChains(int[] queue, int first, int size, int[] firstInto, int[] sibling, int[] needed) {
        for (int i = first; i < size; i++) {
            for (int from = firstInto[queue[i]]; from != 0; from = sibling[from]) {
                needed[from] = needed[queue[i]];
                queue[size++] = from;
            }
        }
        return size;
    }
}
