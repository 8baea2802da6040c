#include <stdio.h>

int target[107], best[107];

void walk(int square, int rolls) {
    if (square > 100 || (best[square] && best[square] <= rolls)) return;
    best[square] = rolls;
    for (int die = 5; die >= 1; die--) walk(target[square + die] ? target[square + die] : square + die, rolls + 1);
}

int main(void) {
    int a, b;
    for (scanf("%d %d", &a, &b); scanf("%d %d", &a, &b) == 2;) target[a] = b;
    walk(1, 1);
    printf("%d\n", best[100] - 1);
}
