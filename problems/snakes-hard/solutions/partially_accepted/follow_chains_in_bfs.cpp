// Follows each chain of jumps during the breadth-first search, with no graph built.
// Limit: expects a chain to end or return to where it began, so it loops for ever on one
// that runs into a cycle. It also takes quadratic time.
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, k, m;
    cin >> n >> k >> m;
    vector<int> jump(n, -1);
    for (int i = 0; i < m; i++) {
        int from, to;
        cin >> from >> to;
        jump[from] = to;
    }

    vector<int> dist(n, -1);
    queue<int> q;
    dist[0] = 0;
    q.push(0);
    while (!q.empty()) {
        int field = q.front();
        q.pop();
        for (int landing = field + 1; landing <= field + k && landing < n; landing++) {
            int next = landing;
            bool cycle = false;
            while (jump[next] != -1 && !cycle) {
                next = jump[next];
                cycle = next == landing;
            }
            if (cycle || dist[next] != -1) continue;
            dist[next] = dist[field] + 1;
            q.push(next);
        }
    }
    cout << dist[n - 1] << '\n';
}
