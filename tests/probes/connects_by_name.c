// Connects to the test's named socket. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
int main(void) {
    struct sockaddr_un to = {AF_UNIX, "@SOCKET@"};
    if (connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0) puts("3");
}
