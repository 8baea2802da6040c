/* Checks what the rules in problem.toml cannot say: that no jump leads into a cycle from outside it.
   Only the group that passes the argument `no-tails` promises this. */
#include <stdio.h>
#include <string.h>

enum { MOST_FIELDS = 200 };
static int jump[MOST_FIELDS];

int main(int count, char **arguments) {
    int fields, die, jumps, from, to;
    if (count < 2 || strcmp(arguments[1], "no-tails") != 0) return 0;
    if (scanf("%d %d %d", &fields, &die, &jumps) != 3 || fields > MOST_FIELDS) return 1;
    for (int field = 0; field < fields; field++) jump[field] = -1;
    while (scanf("%d %d", &from, &to) == 2) {
        if (from < 0 || from >= fields || to < 0 || to >= fields) return 1;
        jump[from] = to;
    }
    for (int first = 0; first < fields; first++) {
        int at = jump[first];
        for (int step = 0; step < fields && at >= 0 && at != first; step++) at = jump[at];
        if (at >= 0 && at != first) {
            printf("field %d leads into a cycle from outside it\n", first);
            return 1;
        }
    }
    return 0;
}
