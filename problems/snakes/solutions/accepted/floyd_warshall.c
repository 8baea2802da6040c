/* Floyd-Warshall. The only edge out of the start of a jump is the jump, at no cost. */
#include <stdio.h>

#define INF 1000000

static int dist[101][101], jump[101];

int main(void) {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int i = 0; i < n + m; i++) {
        int from, to;
        if (scanf("%d %d", &from, &to) != 2) return 1;
        jump[from] = to;
    }

    for (int i = 1; i <= 100; i++) {
        for (int j = 1; j <= 100; j++) dist[i][j] = i == j ? 0 : INF;
        if (jump[i]) {
            dist[i][jump[i]] = 0;
        } else {
            for (int j = i + 1; j <= i + 6 && j <= 100; j++) dist[i][j] = 1;
        }
    }
    for (int via = 1; via <= 100; via++)
        for (int i = 1; i <= 100; i++)
            for (int j = 1; j <= 100; j++)
                if (dist[i][via] + dist[via][j] < dist[i][j])
                    dist[i][j] = dist[i][via] + dist[via][j];

    printf("%d\n", dist[1][100]);
    return 0;
}
