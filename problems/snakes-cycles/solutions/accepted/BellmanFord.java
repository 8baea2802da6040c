// Bellman-Ford on the rolls still needed from each field. On a cycle they stay infinite.
import java.util.Arrays;
import java.util.Scanner;

public class BellmanFord {
    static final int INF = 1_000_000;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int k = in.nextInt();
        int m = in.nextInt();
        int[] jump = new int[n];
        Arrays.fill(jump, -1);
        for (int i = 0; i < m; i++) {
            int from = in.nextInt();
            jump[from] = in.nextInt();
        }

        int[] needed = new int[n];
        Arrays.fill(needed, INF);
        needed[n - 1] = 0;
        for (int round = 0; round < n; round++) {
            for (int field = 0; field < n; field++) {
                if (jump[field] != -1) {
                    needed[field] = needed[jump[field]];
                    continue;
                }
                for (int landing = field + 1; landing <= field + k && landing < n; landing++) {
                    needed[field] = Math.min(needed[field], needed[landing] + 1);
                }
            }
        }
        System.out.println(needed[0] < INF ? needed[0] : -1);
    }
}
