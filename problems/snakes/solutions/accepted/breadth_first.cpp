// Breadth-first search. A roll and the jump it triggers are one edge.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<int> to(101);
    iota(to.begin(), to.end(), 0);
    for (int i = 0; i < n + m; i++) {
        int a, b;
        cin >> a >> b;
        to[a] = b;
    }

    vector<int> dist(101, -1);
    queue<int> q;
    dist[1] = 0;
    q.push(1);
    while (!q.empty()) {
        int cur = q.front();
        q.pop();
        for (int die = 1; die <= 6 && cur + die <= 100; die++) {
            int next = to[cur + die];
            if (dist[next] != -1) continue;
            dist[next] = dist[cur] + 1;
            q.push(next);
        }
    }
    cout << dist[100] << '\n';
}
