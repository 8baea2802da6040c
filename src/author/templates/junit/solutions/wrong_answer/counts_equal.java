public class Counting {
    public static int countAbove(int limit, int[] values) {
        int count = 0;
        for (int value : values) {
            if (value >= limit) count++;
        }
        return count;
    }
}
