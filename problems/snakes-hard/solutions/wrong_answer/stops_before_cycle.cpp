// Mistake: only the fields on a cycle lose, and a chain into one stops on the field before it.
#include <iostream>
#include <numeric>
#include <queue>
#include <vector>
using namespace std;

const int LOST = -1, UNKNOWN = -2, ON_PATH = -3;

vector<int> skip;

int firstUntried(int field) {
    while (skip[field] != field) field = skip[field] = skip[skip[field]];
    return field;
}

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

    vector<int> end(n, UNKNOWN), path;
    for (int first = 0; first < n; first++) {
        int at = first;
        for (; end[at] == UNKNOWN && jump[at] != -1; at = jump[at]) {
            end[at] = ON_PATH;
            path.push_back(at);
        }
        if (end[at] == UNKNOWN) end[at] = at;
        for (; end[at] == ON_PATH; path.pop_back()) end[path.back()] = LOST;
        for (int field : path) end[field] = end[at] == LOST ? path.back() : end[at];
        path.clear();
    }

    skip.resize(n + 1);
    iota(skip.begin(), skip.end(), 0);
    vector<int> dist(n, -1);
    queue<int> q;
    dist[0] = 0;
    q.push(0);
    while (!q.empty()) {
        int field = q.front();
        q.pop();
        for (int landing; (landing = firstUntried(field + 1)) <= field + k && landing < n;) {
            skip[landing] = landing + 1;
            int next = end[landing];
            if (next == LOST || dist[next] != -1) continue;
            dist[next] = dist[field] + 1;
            q.push(next);
        }
    }
    cout << dist[n - 1] << '\n';
}
