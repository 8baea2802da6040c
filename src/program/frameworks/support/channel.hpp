// The driver's end of the socket that `streamed.rs` describes, for the frameworks of C++.
#include <cstdio>
#include <fcntl.h>
#include <iostream>
#include <string>
#include <unistd.h>

namespace {

char token[64];
int channel = -1;
pid_t own_process;

// Reads one line from the judge. Returns its length, and keeps as much as fits in `start`.
size_t read_line(char *start, size_t room) {
    size_t count = 0;
    for (char letter; read(channel, &letter, 1) == 1 && letter != '\n'; count++)
        if (count + 1 < room) start[count] = letter;
    return count;
}

// The token is read before any of the program's own code runs.
__attribute__((constructor(101))) void connect_to_judge() {
    // A death test may start this executable again, and that copy has no judge to talk to.
    if (lseek(0, 0, SEEK_CUR) >= 0) return;
    channel = fcntl(0, F_DUPFD_CLOEXEC, 100);
    dup2(open("/dev/null", O_RDONLY), 0);
    read_line(token, sizeof token);
    // The tests to leave out are also in the arguments, where the framework takes them from.
    while (read_line(nullptr, 0)) {}
    own_process = getpid();
}

std::string as_json(const std::string &text) {
    std::string json = "\"";
    for (unsigned char letter : text.substr(0, 4000)) {
        char escaped[8];
        std::snprintf(escaped, sizeof escaped, "\\u%04x", letter);
        json += letter < ' ' || letter == '"' || letter == '\\' ? std::string(escaped) : std::string(1, char(letter));
    }
    return json + "\"";
}

void report(const std::string &event) {
    if (channel < 0 || getpid() != own_process) return;
    std::cout.flush();
    std::fflush(stdout);
    const std::string line = token + event + "\n";
    if (write(channel, line.data(), line.size()) > 0) read_line(nullptr, 0);
}

void report_start(const std::string &name) {
    report("{\"start\":{\"id\":" + as_json(name) + ",\"name\":" + as_json(name) + "}}");
}

void report_end(bool has_failed, bool is_skipped, const std::string &words) {
    const std::string ending = has_failed ? "{\"failed\":" + as_json(words) + "}" : is_skipped ? "\"skipped\"" : "\"passed\"";
    report("{\"end\":{\"ending\":" + ending + "}}");
}

void report_finish() {
    report("{\"finish\":{}}");
}

}  // namespace
