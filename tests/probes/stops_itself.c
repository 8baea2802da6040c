// Suspends itself.
// expect: TLE
// says: wall-clock
#include <signal.h>
int main(void) { raise(SIGSTOP); }
