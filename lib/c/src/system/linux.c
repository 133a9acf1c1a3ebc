/* Linux's own system calls. */
#include "../internal.h"
#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/fanotify.h>
#include <sys/fsuid.h>
#include <sys/inotify.h>
#include <sys/io.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <sys/personality.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/quota.h>
#include <sys/reboot.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/swap.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <sys/xattr.h>
#include <unistd.h>

int eventfd(unsigned count, int flags) { return SYSCALL(eventfd2, count, flags); }
int eventfd_read(int file, eventfd_t *count) { return read(file, count, sizeof *count) < 0 ? -1 : 0; }
int eventfd_write(int file, eventfd_t count) { return write(file, &count, sizeof count) < 0 ? -1 : 0; }

int timerfd_create(int clock, int flags) { return SYSCALL(timerfd_create, clock, flags); }
int timerfd_gettime(int file, struct itimerspec *value) { return SYSCALL(timerfd_gettime, file, value); }
int timerfd_settime(int file, int flags, const struct itimerspec *value, struct itimerspec *old) {
    return SYSCALL(timerfd_settime, file, flags, value, old);
}

int inotify_init(void) { return SYSCALL(inotify_init); }
int inotify_init1(int flags) { return SYSCALL(inotify_init1, flags); }
int inotify_add_watch(int file, const char *path, uint32_t events) {
    return SYSCALL(inotify_add_watch, file, path, events);
}
int inotify_rm_watch(int file, int watch) { return SYSCALL(inotify_rm_watch, file, watch); }

int prctl(int option, ...) {
    long a[4];
    va_list arguments;
    va_start(arguments, option);
    for (size_t i = 0; i < COUNT_OF(a); i++) a[i] = va_arg(arguments, long);
    va_end(arguments);
    return SYSCALL(prctl, option, a[0], a[1], a[2], a[3]);
}

int signalfd(int file, const sigset_t *set, int flags) {
    return SYSCALL(signalfd4, file, set, sizeof(uint64_t), flags);
}
int fanotify_init(unsigned flags, unsigned file_flags) { return SYSCALL(fanotify_init, flags, file_flags); }
int fanotify_mark(int file, unsigned flags, uint64_t events, int directory, const char *path) {
    return SYSCALL(fanotify_mark, file, flags, events, directory, path);
}

ssize_t splice(int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags) {
    return BLOCKING_SYSCALL(splice, from, from_at, to, to_at, size, flags);
}
ssize_t vmsplice(int file, const struct iovec *parts, size_t count, unsigned flags) {
    return BLOCKING_SYSCALL(vmsplice, file, parts, count, flags);
}
ssize_t tee(int from, int to, size_t size, unsigned flags) { return BLOCKING_SYSCALL(tee, from, to, size, flags); }
ssize_t readahead(int file, off_t at, size_t size) { return SYSCALL(readahead, file, at, size); }
int sync_file_range(int file, off_t at, off_t size, unsigned flags) {
    return BLOCKING_SYSCALL(sync_file_range, file, at, size, flags);
}
int name_to_handle_at(int directory, const char *path, struct file_handle *handle, int *mount, int flags) {
    return SYSCALL(name_to_handle_at, directory, path, handle, mount, flags);
}
int open_by_handle_at(int mount, struct file_handle *handle, int flags) {
    return SYSCALL(open_by_handle_at, mount, handle, flags);
}
ssize_t process_vm_readv(pid_t process, const struct iovec *own, size_t own_count, const struct iovec *its,
                         size_t its_count, size_t flags) {
    return SYSCALL(process_vm_readv, process, own, own_count, its, its_count, flags);
}
ssize_t process_vm_writev(pid_t process, const struct iovec *own, size_t own_count, const struct iovec *its,
                          size_t its_count, size_t flags) {
    return SYSCALL(process_vm_writev, process, own, own_count, its, its_count, flags);
}

ssize_t getxattr(const char *path, const char *name, void *to, size_t size) {
    return SYSCALL(getxattr, path, name, to, size);
}
ssize_t listxattr(const char *path, char *to, size_t size) { return SYSCALL(listxattr, path, to, size); }
int setxattr(const char *path, const char *name, const void *from, size_t size, int flags) {
    return SYSCALL(setxattr, path, name, from, size, flags);
}
int removexattr(const char *path, const char *name) { return SYSCALL(removexattr, path, name); }
ssize_t lgetxattr(const char *path, const char *name, void *to, size_t size) {
    return SYSCALL(lgetxattr, path, name, to, size);
}
ssize_t llistxattr(const char *path, char *to, size_t size) { return SYSCALL(llistxattr, path, to, size); }
int lsetxattr(const char *path, const char *name, const void *from, size_t size, int flags) {
    return SYSCALL(lsetxattr, path, name, from, size, flags);
}
int lremovexattr(const char *path, const char *name) { return SYSCALL(lremovexattr, path, name); }
ssize_t fgetxattr(int file, const char *name, void *to, size_t size) {
    return SYSCALL(fgetxattr, file, name, to, size);
}
ssize_t flistxattr(int file, char *to, size_t size) { return SYSCALL(flistxattr, file, to, size); }
int fsetxattr(int file, const char *name, const void *from, size_t size, int flags) {
    return SYSCALL(fsetxattr, file, name, from, size, flags);
}
int fremovexattr(int file, const char *name) { return SYSCALL(fremovexattr, file, name); }

int mount(const char *source, const char *target, const char *type, unsigned long flags, const void *options) {
    return SYSCALL(mount, source, target, type, flags, options);
}
int umount2(const char *target, int flags) { return SYSCALL(umount2, target, flags); }
int swapon(const char *path, int flags) { return SYSCALL(swapon, path, flags); }
int swapoff(const char *path) { return SYSCALL(swapoff, path); }
int quotactl(int command, const char *device, int id, char *data) {
    return SYSCALL(quotactl, command, device, id, data);
}
int acct(const char *path) { return SYSCALL(acct, path); }
int vhangup(void) { return SYSCALL(vhangup); }
int klogctl(int command, char *buffer, int size) { return SYSCALL(syslog, command, buffer, size); }
int personality(unsigned long persona) { return SYSCALL(personality, persona); }
int setfsuid(uid_t user) { return SYSCALL(setfsuid, user); }
int setfsgid(gid_t group) { return SYSCALL(setfsgid, group); }
int iopl(int level) { return SYSCALL(iopl, level); }
int ioperm(unsigned long first, unsigned long count, int is_allowed) {
    return SYSCALL(ioperm, first, count, is_allowed);
}
int adjtimex(struct timex *settings) { return SYSCALL(adjtimex, settings); }
int clock_adjtime(clockid_t clock, struct timex *settings) { return SYSCALL(clock_adjtime, clock, settings); }
ALIAS(ntp_adjtime, adjtimex);
int umount(const char *target) { return umount2(target, 0); }

int statx(int directory, const char *path, int flags, unsigned wanted, struct statx *status) {
    return SYSCALL(statx, directory, path, flags, wanted, status);
}
int pidfd_open(pid_t process, unsigned flags) { return SYSCALL(pidfd_open, process, flags); }
int pidfd_getfd(int process, int file, unsigned flags) { return SYSCALL(pidfd_getfd, process, file, flags); }
int pidfd_send_signal(int process, int signal, siginfo_t *information, unsigned flags) {
    return SYSCALL(pidfd_send_signal, process, signal, information, flags);
}

/* No header declares these, so programs do that themselves. */
int arch_prctl(int code, unsigned long address) { return SYSCALL(arch_prctl, code, address); }
int capget(void *header, void *data) { return SYSCALL(capget, header, data); }
int capset(void *header, const void *data) { return SYSCALL(capset, header, data); }
int pivot_root(const char *new, const char *old) { return SYSCALL(pivot_root, new, old); }
int init_module(void *image, size_t size, const char *options) { return SYSCALL(init_module, image, size, options); }
int delete_module(const char *name, unsigned flags) { return SYSCALL(delete_module, name, flags); }

int reboot(int command) {
    /* The kernel wants these two numbers, so that no stray call can stop the machine. */
    return SYSCALL(reboot, 0xfee1dead, 0x28121969, command, 0);
}

long ptrace(unsigned request, ...) {
    va_list arguments;
    va_start(arguments, request);
    pid_t process = va_arg(arguments, pid_t);
    void *address = va_arg(arguments, void *), *data = va_arg(arguments, void *);
    va_end(arguments);
    if (request < PTRACE_PEEKTEXT || request > PTRACE_PEEKUSER) return SYSCALL(ptrace, request, process, address, data);
    /* The word may well be -1, so errno says whether it was read. */
    long word;
    return SYSCALL(ptrace, request, process, address, &word) < 0 ? -1 : (errno = 0, word);
}
