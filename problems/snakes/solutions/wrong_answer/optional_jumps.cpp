// Mistake: riding a jump is optional, so both of its ends go into the queue.
#include <iostream>
#include <queue>
using namespace std;

int board[101], dist[101];
bool visited[101];
queue<int> q;

void visit(int square, int rolls) {
    if (visited[square]) return;
    visited[square] = true;
    dist[square] = rolls;
    q.push(square);
}

int main() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < n + m; i++) {
        int a, b;
        cin >> a >> b;
        board[a] = b;
    }

    visit(1, 0);
    while (!q.empty()) {
        int cur = q.front();
        q.pop();
        for (int next = cur + 1; next <= cur + 6 && next <= 100; next++) {
            visit(next, dist[cur] + 1);
            if (board[next] != 0) visit(board[next], dist[cur] + 1);
        }
    }
    cout << dist[100] << '\n';
}
