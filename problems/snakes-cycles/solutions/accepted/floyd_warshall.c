/* Floyd-Warshall. The only edge out of the start of a jump is the jump, at no cost,
   so a cycle is a dead end and needs no detecting. */
#include <stdio.h>

#define INF 1000000

static int dist[200][200];

int main(void) {
    int n, k, m;
    if (scanf("%d %d %d", &n, &k, &m) != 3) return 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) dist[i][j] = i < j && j <= i + k ? 1 : INF;
    while (m--) {
        int from, to;
        if (scanf("%d %d", &from, &to) != 2) return 1;
        for (int j = 0; j < n; j++) dist[from][j] = j == to ? 0 : INF;
    }

    for (int via = 0; via < n; via++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (dist[i][via] + dist[via][j] < dist[i][j])
                    dist[i][j] = dist[i][via] + dist[via][j];

    printf("%d\n", dist[0][n - 1] < INF ? dist[0][n - 1] : -1);
    return 0;
}
