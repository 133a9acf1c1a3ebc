/* The names that glibc's headers put into objects compiled by gcc, so that such objects link. */
#include "../internal.h"
#include <fcntl.h>
#include <inttypes.h>
#include <libintl.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>
#include <wchar.h>

void __stack_chk_fail(void) { __klc_fatal("*** stack smashing detected ***: terminated\n"); }

long __isoc23_strtol(const char *text, char **end, int base) { return strtol(text, end, base); }
long long __isoc23_strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
unsigned long __isoc23_strtoul(const char *text, char **end, int base) { return strtoul(text, end, base); }
unsigned long long __isoc23_strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }

/* _FORTIFY_SOURCE, which some distributions turn on by default. `room` is the size of the destination. */
static size_t checked(size_t size, size_t room) {
    if (size > room) __klc_fatal("*** buffer overflow detected ***: terminated\n");
    return size;
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return memcpy(to, from, checked(size, room));
}
void *__memmove_chk(void *to, const void *from, size_t size, size_t room) {
    return memmove(to, from, checked(size, room));
}
void *__memset_chk(void *to, int byte, size_t size, size_t room) { return memset(to, byte, checked(size, room)); }
char *__strcpy_chk(char *to, const char *from, size_t room) {
    return memcpy(to, from, checked(strlen(from) + 1, room));
}
char *__stpcpy_chk(char *to, const char *from, size_t room) { return __strcpy_chk(to, from, room) + strlen(from); }
char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return strncpy(to, from, checked(size, room));
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
    checked(strlen(to) + strnlen(from, limit) + 1, room);
    return strncat(to, from, limit);
}

char *__strcat_chk(char *to, const char *from, size_t room) { return __strncat_chk(to, from, SIZE_MAX, room); }
char *__fgets_chk(char *line, size_t room, int size, FILE *stream) { return fgets(line, checked(size, room), stream); }
ssize_t __read_chk(int file, void *to, size_t size, size_t room) { return read(file, to, checked(size, room)); }

size_t __fread_chk(void *to, size_t room, size_t size, size_t count, FILE *stream) {
    checked(size * count, room);
    return fread(to, size, count, stream);
}

void __longjmp_chk(jmp_buf place, int value) { longjmp(place, value); }
long __fdelt_chk(long file) { return checked(file, FD_SETSIZE - 1) / 64; }

int __vfprintf_chk(FILE *stream, int level, const char *format, va_list arguments) {
    return (void)level, vfprintf(stream, format, arguments);
}
int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format, va_list arguments) {
    return (void)level, vsnprintf(to, checked(size, room), format, arguments);
}

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list arguments) {
    int length = __vsnprintf_chk(to, room, level, room, format, arguments);
    checked(length + 1L, room);
    return length;
}

int __printf_chk(int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vfprintf_chk(stdout, level, format, arguments));
}
int __fprintf_chk(FILE *stream, int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vfprintf_chk(stream, level, format, arguments));
}
int __sprintf_chk(char *to, int level, size_t room, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vsprintf_chk(to, level, room, format, arguments));
}
int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vsnprintf_chk(to, size, level, room, format, arguments));
}

int __open_2(const char *path, int flags) { return open(path, flags, 0); }
int __vasprintf_chk(char **string, int level, const char *format, va_list arguments) {
    return (void)level, vasprintf(string, format, arguments);
}
int __asprintf_chk(char **string, int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vasprintf_chk(string, level, format, arguments));
}

ALIAS(__open64_2, __open_2);
int __openat_2(int directory, const char *path, int flags) { return openat(directory, path, flags, 0); }
ALIAS(__openat64_2, __openat_2);
ALIAS(__fgets_unlocked_chk, __fgets_chk);
ALIAS(__fread_unlocked_chk, __fread_chk);
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void)) {
    return pthread_atfork(prepare, parent, child);
}
int __vprintf_chk(int level, const char *format, va_list arguments) {
    return __vfprintf_chk(stdout, level, format, arguments);
}
int __vdprintf_chk(int file, int level, const char *format, va_list arguments) {
    return (void)level, vdprintf(file, format, arguments);
}
int __dprintf_chk(int file, int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vdprintf_chk(file, level, format, arguments));
}
int __vfwprintf_chk(FILE *stream, int level, const wchar_t *format, va_list arguments) {
    return (void)level, vfwprintf(stream, format, arguments);
}
int __fwprintf_chk(FILE *stream, int level, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vfwprintf_chk(stream, level, format, arguments));
}
int __wprintf_chk(int level, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vfwprintf_chk(stdout, level, format, arguments));
}
int __vswprintf_chk(wchar_t *to, size_t size, int level, size_t room, const wchar_t *format, va_list arguments) {
    return (void)level, vswprintf(to, checked(size, room), format, arguments);
}
int __swprintf_chk(wchar_t *to, size_t size, int level, size_t room, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, __vswprintf_chk(to, size, level, room, format, arguments));
}
void __vsyslog_chk(int priority, int level, const char *format, va_list arguments) {
    (void)level, vsyslog(priority, format, arguments);
}
int __syslog_chk(int priority, int level, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, (__vsyslog_chk(priority, level, format, arguments), 0));
}

void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return mempcpy(to, from, checked(size, room));
}
char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return stpncpy(to, from, checked(size, room));
}
void __explicit_bzero_chk(void *to, size_t size, size_t room) { explicit_bzero(to, checked(size, room)); }
ssize_t __pread_chk(int file, void *to, size_t size, off_t at, size_t room) {
    return pread(file, to, checked(size, room), at);
}
ssize_t __pread64_chk(int file, void *to, size_t size, off_t at, size_t room) {
    return pread64(file, to, checked(size, room), at);
}
ssize_t __readlink_chk(const char *path, char *to, size_t size, size_t room) {
    return readlink(path, to, checked(size, room));
}
ssize_t __readlinkat_chk(int directory, const char *path, char *to, size_t size, size_t room) {
    return readlinkat(directory, path, to, checked(size, room));
}
char *__getcwd_chk(char *to, size_t size, size_t room) { return getcwd(to, checked(size, room)); }
size_t __confstr_chk(int name, char *to, size_t size, size_t room) { return confstr(name, to, checked(size, room)); }
int __gethostname_chk(char *to, size_t size, size_t room) { return gethostname(to, checked(size, room)); }
int __ttyname_r_chk(int file, char *to, size_t size, size_t room) { return ttyname_r(file, to, checked(size, room)); }
wchar_t *__wmemcpy_chk(wchar_t *to, const wchar_t *from, size_t size, size_t room) {
    return wmemcpy(to, from, checked(size, room));
}
wchar_t *__wmemmove_chk(wchar_t *to, const wchar_t *from, size_t size, size_t room) {
    return wmemmove(to, from, checked(size, room));
}
wchar_t *__wmemset_chk(wchar_t *to, wchar_t c, size_t size, size_t room) { return wmemset(to, c, checked(size, room)); }
wchar_t *__wcsncpy_chk(wchar_t *to, const wchar_t *from, size_t size, size_t room) {
    return wcsncpy(to, from, checked(size, room));
}
size_t __mbstowcs_chk(wchar_t *to, const char *from, size_t size, size_t room) {
    return mbstowcs(to, from, checked(size, room));
}
size_t __wcstombs_chk(char *to, const wchar_t *from, size_t size, size_t room) {
    return wcstombs(to, from, checked(size, room));
}
size_t __mbsrtowcs_chk(wchar_t *to, const char **from, size_t size, mbstate_t *state, size_t room) {
    return mbsrtowcs(to, from, checked(size, room), state);
}
size_t __wcsrtombs_chk(char *to, const wchar_t **from, size_t size, mbstate_t *state, size_t room) {
    return wcsrtombs(to, from, checked(size, room), state);
}
wchar_t *__wcscpy_chk(wchar_t *to, const wchar_t *from, size_t room) {
    return wmemcpy(to, from, checked(wcslen(from) + 1, room));
}
char *__realpath_chk(const char *path, char *to, size_t room) { return checked(PATH_MAX, room), realpath(path, to); }
int __getgroups_chk(int count, gid_t *to, size_t room) { return getgroups(checked(count, room / sizeof *to), to); }
int __poll_chk(struct pollfd *files, nfds_t count, int timeout, size_t room) {
    return poll(files, checked(count, room / sizeof *files), timeout);
}
ssize_t __recv_chk(int socket, void *to, size_t size, size_t room, int flags) {
    return recv(socket, to, checked(size, room), flags);
}
ssize_t __recvfrom_chk(int socket, void *to, size_t size, size_t room, int flags, struct sockaddr *peer,
                       socklen_t *peer_size) {
    return recvfrom(socket, to, checked(size, room), flags, peer, peer_size);
}
int __wctomb_chk(char *to, wchar_t c, size_t room) { return checked(MB_CUR_MAX, room), wctomb(to, c); }
size_t __wcrtomb_chk(char *to, wchar_t c, mbstate_t *state, size_t room) {
    return checked(MB_CUR_MAX, room), wcrtomb(to, c, state);
}

/* What glibc's inline functions and macros call. */
char *__stpcpy(char *to, const char *from) { return stpcpy(to, from); }
void *__mempcpy(void *to, const void *from, size_t size) { return mempcpy(to, from, size); }
size_t __mbrlen(const char *from, size_t size, mbstate_t *state) { return mbrlen(from, size, state); }
char *__dcgettext(const char *domain, const char *message, int category) {
    return dcgettext(domain, message, category);
}
