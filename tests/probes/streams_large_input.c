// Reads an input larger than its memory limit, of which grade holds a copy. Neither counts.
// problem: large-input
// expect: AC
// memory_kb: 100 10000
#include <stdio.h>
#include <unistd.h>
int main(void) {
    static char buffer[1 << 16];
    long size = 0;
    for (long got; (got = read(0, buffer, sizeof buffer)) > 0;) size += got;
    printf("%d\n", size > 64 << 20 ? 3 : 0);
}
