// Fails an assertion.
// expect: RE
// reason: AssertionFailed
// says: SIGABRT
#include <assert.h>
int main(int count, char **args) { assert(count == 9); }
