// Sends a bad query, and crashes when no reply comes.
// problem: interactive
// expect: WA
#include <stdio.h>
#include <stdlib.h>
int main(void) { puts("4"); fflush(stdout); if (getchar() == EOF) abort(); }
