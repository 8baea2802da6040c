// Four threads each use half of the CPU limit.
// expect: TLE
#include <pthread.h>
#include <stdio.h>
#include <time.h>
void *burn(void *unused) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used); while (used.tv_nsec < 125000000);
    return 0;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, burn, 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
    puts("3");
}
