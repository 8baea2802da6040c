import java.util.*;

public class Snakes {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] lands = new int[107], rolls = new int[107];
        Arrays.setAll(lands, square -> square);
        for (int left = in.nextInt() + in.nextInt(); left > 0; left--) lands[in.nextInt()] = in.nextInt();
        Arrays.fill(rolls, 999);
        rolls[100] = 0;
        for (int round = 0; round < 100; round++)
            for (int square = 99; square >= 1; square--)
                for (int die = 1; die <= 6; die++)
                    rolls[square] = Math.min(rolls[square], rolls[lands[square + die]] + 1);
        System.out.println(rolls[1]);
    }
}
