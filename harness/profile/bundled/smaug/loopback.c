/* Preloaded into the game: whatever it binds is bound to 127.0.0.1. */
#define _DEFAULT_SOURCE
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, const struct sockaddr *address, socklen_t size)
{
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;

    if (address->sa_family == AF_INET && size >= sizeof v4) {
        v4 = *(const struct sockaddr_in *)address;
        v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        return (int)syscall(SYS_bind, fd, &v4, sizeof v4);
    }
    if (address->sa_family == AF_INET6 && size >= sizeof v6) {
        v6 = *(const struct sockaddr_in6 *)address;
        inet_pton(AF_INET6, "::ffff:127.0.0.1", &v6.sin6_addr);
        return (int)syscall(SYS_bind, fd, &v6, sizeof v6);
    }
    return (int)syscall(SYS_bind, fd, address, size);
}
