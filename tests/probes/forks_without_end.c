// Forks up to 600 sleeping children, which is far past the limit and yet harmless.
// expect: TLE or RE
#include <sys/prctl.h>
#include <unistd.h>
int main(void) {
    prctl(PR_SET_NAME, "@MARK@");
    for (int i = 0; i < 600 && fork() != 0; i++) {}
    sleep(20);
}
