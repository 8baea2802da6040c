// Its peak is measured to within 2 MB.
// expect: AC
// memory_kb: 40960 43008
#include <stdio.h>
volatile char block[40 << 20];
int main(void) {
    for (int at = 0; at < sizeof block; at += 4096) block[at] = 1;
    puts("3");
}
