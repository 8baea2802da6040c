// Builds the graph of whole moves first, then searches it breadth-first.
// Limit: expects a chain to end or return to where it began, so it loops for ever on one
// that runs into a cycle. It also takes quadratic time.
#include <iostream>
#include <map>
#include <queue>
#include <vector>
using namespace std;

const int LOST = -1;

int chainEnd(const map<int, int>& jumps, int first) {
    int field = first;
    while (jumps.count(field)) {
        field = jumps.at(field);
        if (field == first) return LOST;
    }
    return field;
}

int main() {
    int n, k, m;
    cin >> n >> k >> m;
    map<int, int> jumps;
    for (int i = 0; i < m; i++) {
        int from, to;
        cin >> from >> to;
        jumps[from] = to;
    }

    vector<int> restsOn(n);
    for (int field = 0; field < n; field++) restsOn[field] = chainEnd(jumps, field);
    vector<vector<int>> moves(n);
    for (int field = 0; field < n; field++) {
        if (jumps.count(field)) continue;
        for (int landing = field + 1; landing <= field + k && landing < n; landing++) {
            if (restsOn[landing] != LOST) moves[field].push_back(restsOn[landing]);
        }
    }

    vector<int> dist(n, -1);
    queue<int> q;
    dist[0] = 0;
    q.push(0);
    while (!q.empty()) {
        int field = q.front();
        q.pop();
        for (int next : moves[field]) {
            if (dist[next] != -1) continue;
            dist[next] = dist[field] + 1;
            q.push(next);
        }
    }
    cout << dist[n - 1] << '\n';
}
