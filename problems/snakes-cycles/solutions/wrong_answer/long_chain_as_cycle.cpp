// Mistake: any chain of more than 100 jumps is taken for a cycle.
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

vector<int> jump(201, -1);

int follow(int first) {
    int field = first;
    for (int hops = 0; hops <= 100; hops++) {
        if (jump[field] == -1) return field;
        field = jump[field];
    }
    return -1;
}

int main() {
    int n, k, m;
    cin >> n >> k >> m;
    for (int i = 0; i < m; i++) {
        int a, b;
        cin >> a >> b;
        jump[a] = b;
    }

    vector<int> dist(201, -1);
    queue<int> q;
    dist[0] = 0;
    q.push(0);
    while (!q.empty()) {
        int cur = q.front();
        q.pop();
        for (int die = 1; die <= k && cur + die < n; die++) {
            int next = follow(cur + die);
            if (next == -1 || dist[next] != -1) continue;
            dist[next] = dist[cur] + 1;
            q.push(next);
        }
    }
    cout << dist[n - 1] << '\n';
}
