// Mistake: only a positive target counts as a jump, so a snake to field 0 is missed.
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

vector<int> jump(201, -1);

int follow(int first) {
    int field = first;
    while (jump[field] > 0) {
        field = jump[field];
        if (field == first) return -1;
    }
    return field;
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
