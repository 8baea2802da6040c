#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char *volatile block;
int depth(int left) { volatile int one = 1; return left ? depth(left - 1) + one : 0; }
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    assert(a != 2);
    if (a == 3) while (b--) memset(block = malloc(1 << 20), 1, 1 << 20);
    printf("%d\n", a == 1 ? depth(b) : a + b);
}
