#include <bits/stdc++.h>
using namespace std;
int depth(int left) { volatile int one = 1; return left ? depth(left - 1) + one : 0; }
int main() {
    int a, b;
    cin >> a >> b;
    vector<string> blocks(a == 3 ? b : 0, string(1 << 20, 'x'));
    if (a == 2) cout << blocks.at(b);
    cout << (a == 1 ? depth(b) : a + b) << endl;
}
