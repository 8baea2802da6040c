// Prints a wrong number.
// expect: WA
#include <stdio.h>
int main(void) { puts("4"); }
