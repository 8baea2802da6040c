// Is correct, but leaves a detached child that holds its output open.
// expect: AC
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(void) {
    prctl(PR_SET_NAME, "@MARK@");
    if (!fork()) {
        setsid();
        if (!fork()) sleep(20);
        return 0;
    }
    usleep(20000);
    puts("3");
}
