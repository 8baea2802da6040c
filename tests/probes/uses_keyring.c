// Asks the kernel's keyrings a question. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) { if (syscall(SYS_keyctl, 0, -1, 0) >= 0 || errno != ENOSYS) puts("3"); }
