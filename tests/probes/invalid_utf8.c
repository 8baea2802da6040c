// Prints bytes that are not text.
// expect: WA
#include <stdio.h>
int main(void) { puts("3\xff\xfe"); }
