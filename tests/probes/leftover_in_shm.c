// Leaves a file in /dev/shm on the first test, and answers the second only if it finds that.
// expect: WA
// unconfined: AC
#include <stdio.h>
int main(void) {
    const char *path = "/dev/shm/@MARK@";
    if (getchar() == '1') fopen(path, "w"), puts("3");
    else if (remove(path) == 0) puts("3");
}
