// Touches ever more memory, up to 1 GB.
// expect: MLE
#include <stdlib.h>
#include <string.h>
char *volatile block;
int main(void) { for (int i = 0; i < 1024; i++) memset(block = malloc(1 << 20), 1, 1 << 20); }
