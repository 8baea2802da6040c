// Mistake: prints positions in the sorted list, not in the given one.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    long long target;
    cin >> n >> target;
    vector<long long> numbers(n);
    for (auto& number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());

    for (int low = 0, high = n - 1; low < high;) {
        long long sum = numbers[low] + numbers[high];
        if (sum == target) {
            cout << low + 1 << ' ' << high + 1 << '\n';
            return 0;
        }
        sum < target ? low++ : high--;
    }
    cout << "-1\n";
}
