// Asks to unshare, though with no flags. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <stdio.h>
int main(void) { if (unshare(0) == 0 || errno != ENOSYS) puts("3"); }
