using System;
using System.Linq;

class Sum {
    static int Depth(int left) { return left == 0 ? 0 : Depth(left - 1) + 1; }

    static void Main() {
        int[] numbers = Console.ReadLine().Split(' ').Select(int.Parse).ToArray();
        int a = numbers[0], b = numbers[1];
        var blocks = Enumerable.Range(0, a == 3 ? b : 0).Select(i => new string('x', 1 << 19)).ToList();
        Console.WriteLine(a == 1 ? Depth(b) : a == 2 ? a / b : a + b + blocks.Count);
    }
}
