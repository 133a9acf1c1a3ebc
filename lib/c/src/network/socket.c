/* Sockets. */
#include "../internal.h"
#include <netinet/in.h>
#include <sys/ioctl.h>

int socket(int family, int type, int protocol) { return SYSCALL(socket, family, type, protocol); }
int socketpair(int family, int type, int protocol, int *ends) {
    return SYSCALL(socketpair, family, type, protocol, ends);
}
int bind(int socket, const struct sockaddr *address, socklen_t size) { return SYSCALL(bind, socket, address, size); }
int listen(int socket, int backlog) { return SYSCALL(listen, socket, backlog); }
int accept(int socket, struct sockaddr *address, socklen_t *size) {
    return BLOCKING_SYSCALL(accept, socket, address, size);
}
int accept4(int socket, struct sockaddr *address, socklen_t *size, int flags) {
    return BLOCKING_SYSCALL(accept4, socket, address, size, flags);
}
int connect(int socket, const struct sockaddr *address, socklen_t size) {
    return BLOCKING_SYSCALL(connect, socket, address, size);
}
int shutdown(int socket, int how) { return SYSCALL(shutdown, socket, how); }
int getsockname(int socket, struct sockaddr *address, socklen_t *size) {
    return SYSCALL(getsockname, socket, address, size);
}
int getpeername(int socket, struct sockaddr *address, socklen_t *size) {
    return SYSCALL(getpeername, socket, address, size);
}
int getsockopt(int socket, int level, int option, void *value, socklen_t *size) {
    return SYSCALL(getsockopt, socket, level, option, value, size);
}
int setsockopt(int socket, int level, int option, const void *value, socklen_t size) {
    return SYSCALL(setsockopt, socket, level, option, value, size);
}
ssize_t sendto(int socket, const void *from, size_t size, int flags, const struct sockaddr *peer, socklen_t peer_size) {
    return BLOCKING_SYSCALL(sendto, socket, from, size, flags, peer, peer_size);
}
ssize_t recvfrom(int socket, void *to, size_t size, int flags, struct sockaddr *peer, socklen_t *peer_size) {
    return BLOCKING_SYSCALL(recvfrom, socket, to, size, flags, peer, peer_size);
}
ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
    return BLOCKING_SYSCALL(sendmsg, socket, message, flags);
}
ssize_t recvmsg(int socket, struct msghdr *message, int flags) {
    return BLOCKING_SYSCALL(recvmsg, socket, message, flags);
}
ssize_t send(int socket, const void *from, size_t size, int flags) {
    return sendto(socket, from, size, flags, NULL, 0);
}
ssize_t recv(int socket, void *to, size_t size, int flags) { return recvfrom(socket, to, size, flags, NULL, NULL); }

int sendmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags) {
    return BLOCKING_SYSCALL(sendmmsg, socket, messages, count, flags);
}
int recvmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags, struct timespec *timeout) {
    return BLOCKING_SYSCALL(recvmmsg, socket, messages, count, flags, timeout);
}

int sockatmark(int socket) {
    int is_at_mark;
    return ioctl(socket, SIOCATMARK, &is_at_mark) < 0 ? -1 : is_at_mark;
}

struct cmsghdr *__cmsg_nxthdr(struct msghdr *message, struct cmsghdr *header) {
    size_t next = (char *)header - (char *)message->msg_control + CMSG_ALIGN(header->cmsg_len);
    bool fits = header->cmsg_len >= sizeof *header && next + sizeof *header <= message->msg_controllen;
    return fits ? (struct cmsghdr *)((char *)message->msg_control + next) : NULL;
}

uint32_t(htonl)(uint32_t n) { return __builtin_bswap32(n); }
uint32_t(ntohl)(uint32_t n) { return __builtin_bswap32(n); }
uint16_t(htons)(uint16_t n) { return __builtin_bswap16(n); }
uint16_t(ntohs)(uint16_t n) { return __builtin_bswap16(n); }
