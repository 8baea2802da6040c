import java.util.*;

public class Sum {
    static int depth(int left) { return left == 0 ? 0 : depth(left - 1) + 1; }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int a = in.nextInt(), b = in.nextInt();
        List<byte[]> blocks = new ArrayList<>();
        while (a == 3 && blocks.size() < b) blocks.add(new byte[1 << 20]);
        System.out.println(a == 1 ? depth(b) : a == 2 ? a / b : a + b);
    }
}
