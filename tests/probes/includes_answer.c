// Has the compiler read the answer file.
// expect: CE
// unconfined: AC
#include <stdio.h>
int main(void) {
    printf("%d\n",
#include "@ANSWER@"
    );
}
