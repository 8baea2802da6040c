#include "counting.h"

int count_above(const std::vector<int> &numbers, int limit) {
    int count = 0;
    for (int number : numbers) count += number >= limit;
    return count;
}
