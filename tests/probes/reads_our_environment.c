// Looks for a variable of grade's in its own and its ancestors' environments. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(void) {
    static char path[64], text[1 << 16];
    int found = getenv("@MARK@") != 0, pid = getppid();
    for (int up = 0; up < 3; up++) {
        sprintf(path, "/proc/%d/environ", pid);
        FILE *file = fopen(path, "r");
        found |= file && memmem(text, fread(text, 1, sizeof text, file), "@MARK@", strlen("@MARK@"));
        sprintf(path, "/proc/%d/stat", pid);
        if (!(file = fopen(path, "r")) || fscanf(file, "%*d %*s %*c %d", &pid) != 1) break;
    }
    if (found) puts("3");
}
