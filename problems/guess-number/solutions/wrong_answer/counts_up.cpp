// Mistake: asks about 1, 2, 3 and so on, and runs out of questions.
#include <iostream>
#include <string>
using namespace std;

int main() {
    int n;
    cin >> n;
    int guess = 1;
    for (; guess < n; guess++) {
        cout << "? " << guess << endl;
        string reply;
        if (!(cin >> reply)) return 0;
        if (reply == "no") break;
    }
    cout << "! " << guess << endl;
}
