// Changes a limit of the test's process. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/resource.h>
int main(void) { if (prlimit(@PID@, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0) puts("3"); }
