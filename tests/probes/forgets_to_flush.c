// Waits for a reply to a question that is still in its buffer.
// problem: interactive
// expect: TLE
// says: wall-clock
#include <stdio.h>
int main(void) { printf("3\n"); getchar(); }
