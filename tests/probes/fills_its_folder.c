// Writes up to 256 MB of files, and fails if a write does.
// expect: RE or OLE or MLE
#include <stdio.h>
#include <unistd.h>
int main(void) {
    static char block[1 << 20], name[16];
    for (int i = 0; i < 256; i++) {
        sprintf(name, "%d", i);
        FILE *file = fopen(name, "w");
        if (!file || !fwrite(block, sizeof block, 1, file) || fclose(file)) return 1;
    }
    puts("3");
}
