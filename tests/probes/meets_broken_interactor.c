// Is correct, but the interactor crashes.
// problem: broken-interactor
// expect: JE
// says: SIGABRT
#include <stdio.h>
int main(void) { puts("3"); }
