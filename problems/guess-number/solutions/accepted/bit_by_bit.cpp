// Builds the largest number below the hidden one, from its highest bit down.
#include <iostream>
#include <string>
using namespace std;

int main() {
    int n;
    cin >> n;
    int below = 0;
    for (int bit = 1 << 29; bit > 0; bit /= 2) {
        if (below + bit >= n) continue;
        cout << "? " << below + bit << endl;
        string reply;
        if (!(cin >> reply)) return 0;
        if (reply == "yes") below += bit;
    }
    cout << "! " << below + 1 << endl;
}
