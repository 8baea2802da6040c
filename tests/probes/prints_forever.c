// Prints up to 200 MB.
// expect: OLE
#include <stdio.h>
int main(void) { for (int i = 0; i < 20000000; i++) puts("123456789"); }
