#include <stdio.h>

int main(void) {
    int a, b, sum;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\n", a + b);
    return 0;
}
