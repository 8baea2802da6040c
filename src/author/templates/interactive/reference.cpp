#include <iostream>
#include <string>

int main() {
    int low = 1, high = 1000000;
    for (std::string reply;;) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        std::cin >> reply;
        if (reply == "higher") low = guess + 1;
        else if (reply == "lower") high = guess - 1;
        else return 0;
    }
}
