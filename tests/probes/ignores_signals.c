// Loops, ignoring every signal that it can. It gives up after 20 s in case nothing stops it.
// expect: TLE
#include <signal.h>
#include <time.h>
int main(void) {
    for (int number = 1; number < 65; number++) signal(number, SIG_IGN);
    for (time_t start = time(0); time(0) < start + 20;) {}
}
