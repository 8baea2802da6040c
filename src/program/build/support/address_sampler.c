/* A profiler that is preloaded into a native program. For a short time it prints to stderr, every few
 * milliseconds, the addresses of the innermost calls that lie in the executable. */
#define _GNU_SOURCE
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum { MICROSECONDS_A_SAMPLE = 4000, SAMPLES = 400, FRAMES = 24, KEPT_FRAMES = 12 };
/* The handler and the kernel's return stub come before the interrupted code. */
enum { INTERRUPTED_FRAME = 2 };

static size_t base, start, end;

/* Finds where the executable's code lies. The executable is the first object listed, so this stops there. */
static int find_code(struct dl_phdr_info *object, size_t size, void *unused) {
    base = object->dlpi_addr;
    for (int at = 0; at < object->dlpi_phnum; at++) {
        if (object->dlpi_phdr[at].p_type == PT_LOAD && object->dlpi_phdr[at].p_flags & PF_X) {
            start = base + object->dlpi_phdr[at].p_vaddr;
            end = start + object->dlpi_phdr[at].p_memsz;
        }
    }
    return 1;
}

static void sample(int signal) {
    static int samples;
    void *frames[FRAMES];
    char line[32 + KEPT_FRAMES * 20];
    int count = backtrace(frames, FRAMES), length = sprintf(line, "\ngrade-sample");
    for (int at = INTERRUPTED_FRAME, kept = 0; at < count && kept < KEPT_FRAMES; at++) {
        /* A return address is just past its call. */
        size_t address = (size_t)frames[at] - (at > INTERRUPTED_FRAME);
        if (start <= address && address < end) {
            length += sprintf(line + length, " 0x%zx", address - base);
            kept++;
        }
    }
    line[length++] = '\n';
    if (write(2, line, length) < 0 || ++samples == SAMPLES) _exit(0);
}

__attribute__((constructor)) static void begin(void) {
    /* The first call of `backtrace` loads the unwinder, which a signal handler must not do. */
    void *frame;
    backtrace(&frame, 1);
    dl_iterate_phdr(find_code, NULL);
    struct sigaction action = {.sa_handler = sample, .sa_flags = SA_RESTART};
    struct itimerval timer = {{0, MICROSECONDS_A_SAMPLE}, {0, MICROSECONDS_A_SAMPLE}};
    sigaction(SIGPROF, &action, NULL);
    setitimer(ITIMER_PROF, &timer, NULL);
}
