#include <iostream>

int main() {
    int n, m;
    cin >> n >> m;
}
