// Mistake: a goal of 99, the last index of an array of 100, while the squares
// are still numbered from 1.
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Scanner;

public class GoalOf99 {
    static final int SIZE = 100;

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt();
        int m = sc.nextInt();
        int[] board = new int[SIZE];
        for (int i = 0; i < n + m; i++) {
            int from = sc.nextInt();
            board[from] = sc.nextInt();
        }

        int[] dist = new int[SIZE];
        Arrays.fill(dist, -1);
        dist[1] = 0;
        Queue<Integer> queue = new ArrayDeque<>();
        queue.add(1);
        while (!queue.isEmpty()) {
            int cur = queue.poll();
            for (int die = 1; die <= 6 && cur + die < SIZE; die++) {
                int next = board[cur + die] != 0 ? board[cur + die] : cur + die;
                if (dist[next] == -1) {
                    dist[next] = dist[cur] + 1;
                    queue.add(next);
                }
            }
        }
        System.out.println(dist[SIZE - 1]);
    }
}
