/* Turns what Rust's test harness prints into the reports of `streamed.rs`. The harness prints from the main thread and
   runs each test on another, so a test's own output is never taken for a result. The token is read before any Rust
   code runs, and is then in no argument, variable or file. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static char token[64], line[4096];
static size_t length;
static int channel = -1, is_running;
static pthread_t harness;
static pid_t own_process;

static ssize_t plain_write(int descriptor, const void *bytes, size_t count) {
    struct iovec whole = {(void *)bytes, count};
    return writev(descriptor, &whole, 1);
}

/* Reads one line from the judge. Returns its length, and keeps as much as fits in `start`. */
static size_t read_line(char *start, size_t room) {
    size_t count = 0;
    for (char letter; read(channel, &letter, 1) == 1 && letter != '\n'; count++)
        if (count + 1 < room) start[count] = letter;
    return count;
}

static void report(const char *before, const char *text, const char *after) {
    char whole[sizeof line + 256];
    plain_write(channel, whole, (size_t)snprintf(whole, sizeof whole, "%s%s%s%s\n", token, before, text, after));
    read_line(NULL, 0);
}

__attribute__((constructor(101))) static void connect_to_judge(void) {
    /* A test may start this executable again, and that copy has no judge to talk to. */
    if (lseek(0, 0, SEEK_CUR) >= 0) return;
    channel = fcntl(0, F_DUPFD_CLOEXEC, 100);
    dup2(open("/dev/null", O_RDONLY), 0);
    read_line(token, sizeof token);
    while (read_line(NULL, 0)) {}
    harness = pthread_self();
    own_process = getpid();
}

static int take_ending(const char *ending) {
    size_t size = strlen(ending);
    if (length < size || memcmp(line + length - size, ending, size)) return 0;
    line[length -= size] = 0;
    return 1;
}

/* A test's output may precede its result on the same line, if that output ends with no line break. */
static void end_test(void) {
    const char *ending = take_ending("ok") ? "\"passed\"" : take_ending("FAILED") ? "{\"failed\":\"\"}" : "\"skipped\"";
    if (!strncmp(line, "ignored", 7) && strcmp(ending, "{\"failed\":\"\"}")) ending = "\"skipped\"";
    else plain_write(1, line, length);
    is_running = 0;
    report("{\"end\":{\"ending\":", ending, "}}");
}

static void take(char letter) {
    if (letter == '\n') {
        if (is_running) end_test();
        else if (!strncmp(line, "test result: ", 13) || !strcmp(line, "failures:")) report("{\"finish\":{}", "", "}");
        line[length = 0] = 0;
        return;
    }
    if (length + 1 == sizeof line) memmove(line, line + sizeof line / 2, length -= sizeof line / 2);
    line[length++] = letter;
    line[length] = 0;
    if (!is_running && !strncmp(line, "test ", 5) && take_ending(" ... ")) {
        take_ending(" - should panic");
        is_running = 1;
        report("{\"start\":{\"id\":\"", line + 5, "\"}}");
        line[length = 0] = 0;
    }
}

/* In the test's executable, this takes the place of the C library's function. */
ssize_t write(int descriptor, const void *bytes, size_t count) {
    if (descriptor != 1 || channel < 0 || !pthread_equal(pthread_self(), harness) || getpid() != own_process)
        return plain_write(descriptor, bytes, count);
    for (size_t at = 0; at < count; at++) take(((const char *)bytes)[at]);
    return (ssize_t)count;
}
