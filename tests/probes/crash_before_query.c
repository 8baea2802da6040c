// Crashes first, so the interactor only sees the end of its input.
// problem: interactive
// expect: RE
#include <stdlib.h>
int main(void) { abort(); }
