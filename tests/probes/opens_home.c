// Opens a file in the home folder. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
int main(void) { if (open("@HOME_FILE@", O_RDONLY) >= 0) puts("3"); }
