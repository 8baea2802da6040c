#include <vector>

int count_above(const std::vector<int> &numbers, int limit);
