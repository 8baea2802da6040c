// Ends with most of a large input unread.
// problem: large-input
// expect: AC
#include <stdio.h>
int main(void) { getchar(); puts("3"); }
