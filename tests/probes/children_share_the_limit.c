// Four children each hold half of the memory limit at once.
// expect: MLE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
char *volatile block;
int main(void) {
    for (int i = 0; i < 4; i++)
        if (!fork()) {
            memset(block = malloc(32 << 20), 1, 32 << 20);
            return sleep(1);
        }
    while (wait(0) > 0) {}
    puts("3");
}
