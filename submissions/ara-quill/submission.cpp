#include <bits/stdc++.h>
using namespace std;

int main() {
    int ladders, snakes;
    cin >> ladders >> snakes;
    map<int, int> jump;
    for (int from, to; cin >> from >> to;) jump[from] = to;
    set<int> reached = {1};
    int rolls = 0;
    for (; !reached.count(100); rolls++)
        for (int square : set<int>(reached))
            for (int to = square + 1; to <= min(square + 6, 100); to++)
                reached.insert(jump.count(to) ? jump[to] : to);
    cout << rolls << "\n";
}
