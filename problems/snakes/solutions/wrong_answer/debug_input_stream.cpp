// Mistake: a leftover debug switch reads input.txt rather than stdin. The missing
// file goes unnoticed, and the answer is that of an empty board.
#include <fstream>
#include <iostream>
#include <queue>
using namespace std;

const bool LOCAL_TEST = true;

int n, m, board[101], dist[101];

int main() {
    ifstream file("input.txt");
    istream& in = LOCAL_TEST ? file : cin;
    in >> n >> m;
    for (int i = 0; i < n + m; i++) {
        int a, b;
        in >> a >> b;
        board[a] = b;
    }

    queue<int> q;
    q.push(1);
    while (!q.empty()) {
        int cur = q.front();
        q.pop();
        for (int die = 1; die <= 6 && cur + die <= 100; die++) {
            int next = board[cur + die] ? board[cur + die] : cur + die;
            if (dist[next] != 0) continue;
            dist[next] = dist[cur] + 1;
            q.push(next);
        }
    }
    cout << dist[100] << '\n';
}
