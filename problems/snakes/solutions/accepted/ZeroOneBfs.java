// 0-1 breadth-first search. A jump is a free edge, so it goes to the front of the deque.
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Scanner;

public class ZeroOneBfs {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt() + in.nextInt();
        int[] jump = new int[101];
        for (int i = 0; i < count; i++) {
            int from = in.nextInt();
            jump[from] = in.nextInt();
        }

        boolean[] done = new boolean[101];
        Deque<int[]> deque = new ArrayDeque<>();
        deque.add(new int[] {1, 0});
        while (!deque.isEmpty()) {
            int[] state = deque.pollFirst();
            int square = state[0];
            int rolls = state[1];
            if (square == 100) {
                System.out.println(rolls);
                return;
            }
            if (done[square]) continue;
            done[square] = true;
            if (jump[square] != 0) {
                deque.addFirst(new int[] {jump[square], rolls});
                continue;
            }
            for (int next = square + 1; next <= Math.min(square + 6, 100); next++) {
                deque.addLast(new int[] {next, rolls + 1});
            }
        }
    }
}
