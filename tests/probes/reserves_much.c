// Reserves sixteen times the limit and touches little of it.
// expect: AC
#include <stdio.h>
volatile char block[1 << 30];
int main(void) { block[1 << 29] = '3'; putchar(block[1 << 29]); }
