// Mistake: tries every pair, and a long list has twenty billion.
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

    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            if (numbers[i] + numbers[j] != target) continue;
            cout << i + 1 << ' ' << j + 1 << '\n';
            return 0;
        }
    }
    cout << "-1\n";
}
