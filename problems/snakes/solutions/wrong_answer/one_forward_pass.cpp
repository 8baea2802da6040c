// Mistake: one forward pass over the squares, so what a snake improves behind
// the current square is never used.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<int> board(101, 0);
    for (int i = 0; i < n + m; i++) {
        int a, b;
        cin >> a >> b;
        board[a] = b;
    }

    vector<int> dp(101, 1000000);
    dp[1] = 0;
    for (int i = 1; i < 100; i++) {
        for (int die = 1; die <= 6 && i + die <= 100; die++) {
            int next = board[i + die] ? board[i + die] : i + die;
            dp[next] = min(dp[next], dp[i] + 1);
        }
    }
    cout << dp[100] << '\n';
}
