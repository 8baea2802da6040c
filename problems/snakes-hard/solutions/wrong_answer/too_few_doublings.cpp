// Mistake: doubles the jumps only 16 times, so a chain of more than 65,536 is taken for a cycle.
#include <iostream>
#include <numeric>
#include <queue>
#include <vector>
using namespace std;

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

    vector<int> end(n), doubled(n);
    for (int field = 0; field < n; field++) end[field] = jump[field] == -1 ? field : jump[field];
    for (int round = 0; round < 16; round++) {
        for (int field = 0; field < n; field++) doubled[field] = end[end[field]];
        end.swap(doubled);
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
            if (jump[next] != -1 || dist[next] != -1) continue;
            dist[next] = dist[field] + 1;
            q.push(next);
        }
    }
    cout << dist[n - 1] << '\n';
}
