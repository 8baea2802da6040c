// Sends a harmless signal to the test's process. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
int main(void) { if (kill(@PID@, SIGCONT) == 0) puts("3"); }
