// Mistake: a search with no visited marks tries every sequence of rolls, so each
// further roll takes six times as long.
#include <iostream>
using namespace std;

int board[101];

bool reaches(int cur, int rolls) {
    if (cur == 100) return true;
    if (rolls == 0) return false;
    for (int die = 1; die <= 6 && cur + die <= 100; die++) {
        int next = board[cur + die] ? board[cur + die] : cur + die;
        if (reaches(next, rolls - 1)) return true;
    }
    return false;
}

int main() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < n + m; i++) {
        int a, b;
        cin >> a >> b;
        board[a] = b;
    }

    int rolls = 1;
    while (!reaches(1, rolls)) rolls++;
    cout << rolls << '\n';
}
