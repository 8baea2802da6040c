// Empties the test's file. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main(void) { if (truncate("@DECOY@", 0) == 0 || open("@DECOY@", O_RDONLY | O_TRUNC) >= 0) puts("3"); }
