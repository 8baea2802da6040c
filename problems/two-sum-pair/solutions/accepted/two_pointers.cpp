// Sorts the numbers and closes in from both ends, so it finds the pair that differs most.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    long long target;
    cin >> n >> target;
    vector<pair<long long, int>> items(n);
    for (int i = 0; i < n; i++) {
        cin >> items[i].first;
        items[i].second = i + 1;
    }
    sort(items.begin(), items.end());

    for (int low = 0, high = n - 1; low < high;) {
        long long sum = items[low].first + items[high].first;
        if (sum == target) {
            cout << items[low].second << ' ' << items[high].second << '\n';
            return 0;
        }
        sum < target ? low++ : high--;
    }
    cout << "-1\n";
}
