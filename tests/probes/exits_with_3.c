// Prints the answer and then fails.
// expect: RE
// reason: NZEC
// says: status 3
#include <stdio.h>
int main(void) { puts("3"); return 3; }
