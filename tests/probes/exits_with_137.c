// Prints the answer and then fails.
// expect: RE
// reason: NZEC
// says: status 137
#include <stdio.h>
int main(void) { puts("3"); return 137; }
