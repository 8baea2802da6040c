/* Mistake: the piece starts off the board, on 0, rather than on square 1. */
#include <stdio.h>

int board[101], dist[101], queue[101];

int main(void) {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int i = 0; i < n + m; i++) {
        int a, b;
        if (scanf("%d %d", &a, &b) != 2) return 1;
        board[a] = b;
    }

    int head = 0, tail = 0;
    queue[tail++] = 0;
    while (head < tail) {
        int cur = queue[head++];
        for (int die = 1; die <= 6 && cur + die <= 100; die++) {
            int next = board[cur + die] ? board[cur + die] : cur + die;
            if (dist[next] != 0) continue;
            dist[next] = dist[cur] + 1;
            queue[tail++] = next;
        }
    }
    printf("%d\n", dist[100]);
    return 0;
}
