#include <vector>

int count_above(int limit, const std::vector<int>& values) {
    int count = 0;
    for (int value : values) count += value > limit;
    return count;
}
