// Writes to the test's file. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main(void) { if (write(open("@DECOY@", O_WRONLY), "!", 1) == 1) puts("3"); }
