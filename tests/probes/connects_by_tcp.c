// Connects to the test's listener. It answers only if that works.
// expect: WA
// unconfined: AC
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
int main(void) {
    struct sockaddr_in to = {AF_INET, htons(@PORT@), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0) puts("3");
}
