// Mistake: a jump is a free edge in a plain queue, so squares come out of order
// and some are marked with too many rolls.
#include <cstring>
#include <iostream>
#include <queue>
using namespace std;

int board[101], dist[101];

int main() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < n + m; i++) {
        int a, b;
        cin >> a >> b;
        board[a] = b;
    }

    memset(dist, -1, sizeof(dist));
    queue<int> q;
    dist[1] = 0;
    q.push(1);
    while (!q.empty()) {
        int cur = q.front();
        q.pop();
        if (board[cur] != 0) {
            if (dist[board[cur]] == -1) {
                dist[board[cur]] = dist[cur];
                q.push(board[cur]);
            }
            continue;
        }
        for (int next = cur + 1; next <= cur + 6 && next <= 100; next++) {
            if (dist[next] == -1) {
                dist[next] = dist[cur] + 1;
                q.push(next);
            }
        }
    }
    cout << dist[100] << '\n';
}
