// Uses 40 MB of stack, within the memory limit.
// expect: AC
#include <stdio.h>
int depth(int left) { volatile char frame[1000]; frame[0] = 3; return left ? depth(left - 1) * 0 + frame[0] : 3; }
int main(void) { printf("%d\n", depth(40000)); }
