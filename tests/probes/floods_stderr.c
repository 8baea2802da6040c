// Is correct, with 8 MB of debug text.
// expect: AC
#include <stdio.h>
int main(void) { for (int i = 0; i < 2000; i++) fprintf(stderr, "%4000d\n", i); puts("3"); }
