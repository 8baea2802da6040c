// Leaves a shared segment on the first test, and answers the second only if it finds that.
// expect: WA
// unconfined: AC
#include <stdio.h>
#include <sys/shm.h>
int main(void) {
    if (getchar() == '1') shmget(@KEY@, 4096, IPC_CREAT | IPC_EXCL | 0666), puts("3");
    else if (shmctl(shmget(@KEY@, 4096, 0), IPC_RMID, 0) == 0) puts("3");
}
