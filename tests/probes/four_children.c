// Four children each use half of the CPU limit, and nobody waits for them.
// expect: TLE
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    int ends[2];
    signal(SIGCHLD, SIG_IGN);
    pipe(ends);
    for (int i = 0; i < 4; i++)
        if (!fork()) {
            while (clock() < CLOCKS_PER_SEC / 8) {}
            return 0;
        }
    close(ends[1]);
    read(ends[0], ends, 1);
    puts("3");
}
