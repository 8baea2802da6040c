// Limit: right on every board, but tries all k rolls from each field, which takes O(nk) time.
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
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
            for (int at = landing; at != -1 && dist[at] == -1; at = jump[at]) {
                dist[at] = dist[field] + 1;
                if (jump[at] == -1) q.push(at);
            }
        }
    }
    cout << dist[n - 1] << '\n';
}
