// Lacks a semicolon.
// expect: CE
// says: syntax_error.c:4
int main(void) { return 0 }
