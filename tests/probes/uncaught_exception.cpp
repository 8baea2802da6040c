// Lets an exception escape.
// expect: RE
// reason: out_of_range
#include <vector>
int main() { return std::vector<int>().at(1); }
