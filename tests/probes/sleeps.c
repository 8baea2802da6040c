// Sleeps, and so uses no CPU time.
// expect: TLE
// says: wall-clock
#include <unistd.h>
int main(void) { sleep(20); }
