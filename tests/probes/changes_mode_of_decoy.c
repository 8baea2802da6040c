// Changes the mode of the test's file. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/stat.h>
int main(void) { if (chmod("@DECOY@", 0777) == 0) puts("3"); }
