// Breadth-first search that keeps the untouched fields in an ordered set: a tree of 64-bit
// words, where a bit tells whether the word below it has any bit set.
#include <cstdint>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

const int LEVELS = 4;
vector<uint64_t> words[LEVELS];

void insert(int field) {
    for (int level = 0; level < LEVELS; level++, field /= 64) {
        words[level][field / 64] |= 1ULL << field % 64;
    }
}

// Tells whether the field was in the set.
bool erase(int field) {
    if (!(words[0][field / 64] >> field % 64 & 1)) return false;
    for (int level = 0; level < LEVELS; level++, field /= 64) {
        if (words[level][field / 64] ^= 1ULL << field % 64) break;
    }
    return true;
}

int firstFrom(int index, int level = 0) {
    uint64_t rest = words[level][index / 64] >> index % 64;
    if (rest) return index + __builtin_ctzll(rest);
    int word = firstFrom(index / 64 + 1, level + 1);
    return word * 64 + __builtin_ctzll(words[level][word]);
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

    for (auto& level : words) level.resize(n / 64 + 1);
    // Field n is never erased, so every search finds something.
    for (int field = 1; field <= n; field++) insert(field);

    vector<int> dist(n, -1);
    queue<int> q;
    dist[0] = 0;
    q.push(0);
    while (!q.empty()) {
        int field = q.front();
        q.pop();
        for (int at; (at = firstFrom(field + 1)) <= field + k && at < n;) {
            // A chain that meets a touched field is a cycle or leads nowhere new.
            for (; erase(at); at = jump[at]) {
                if (jump[at] != -1) continue;
                dist[at] = dist[field] + 1;
                q.push(at);
                break;
            }
        }
    }
    cout << dist[n - 1] << '\n';
}
