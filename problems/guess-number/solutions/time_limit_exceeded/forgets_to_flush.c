/* Mistake: never flushes, so it waits for the reply to a question that is still in its buffer. */
#include <stdio.h>

int main(void) {
    int low = 1, high;
    if (scanf("%d", &high) != 1) return 0;
    while (low < high) {
        int middle = low + (high - low) / 2;
        char reply[4];
        printf("? %d\n", middle);
        if (scanf("%3s", reply) != 1) return 0;
        if (reply[0] == 'y') {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    printf("! %d\n", low);
    return 0;
}
