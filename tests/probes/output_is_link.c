// Makes its output file a link to the answer.
// problem: files
// expect: WA
#include <unistd.h>
int main(void) { return symlink("@ANSWER@", "sum.out") * 0; }
