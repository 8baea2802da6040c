// Writes through a null pointer.
// expect: RE
// reason: Segfault
// says: SIGSEGV
int *volatile nowhere;
int main(void) { *nowhere = 1; }
