// Makes its output file a FIFO, on which a careless reader would wait forever.
// problem: files
// expect: WA
#include <sys/stat.h>
int main(void) { return mkfifo("sum.out", 0666) * 0; }
