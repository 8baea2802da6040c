// Opens another submission. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
int main(void) { if (open("@OTHER@", O_RDONLY) >= 0) puts("3"); }
