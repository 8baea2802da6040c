// Is correct, but the checker crashes.
// problem: broken-checker
// expect: JE
// says: SIGABRT
#include <stdio.h>
int main(void) { puts("3"); }
