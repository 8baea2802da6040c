/* Checks what the rules in problem.toml cannot say: that square 100 can be reached. */
#include <stdio.h>

static int jump[101], seen[101];

static void visit(int square) {
    if (seen[square]) return;
    seen[square] = 1;
    for (int to = square + 1; to <= square + 6 && to <= 100; to++) visit(jump[to] ? jump[to] : to);
}

int main(void) {
    int ladders, snakes, from, to;
    if (scanf("%d %d", &ladders, &snakes) != 2) return 1;
    while (scanf("%d %d", &from, &to) == 2) {
        if (from < 1 || from > 100 || to < 1 || to > 100) return 1;
        jump[from] = to;
    }
    visit(1);
    if (!seen[100]) puts("square 100 cannot be reached");
    return !seen[100];
}
