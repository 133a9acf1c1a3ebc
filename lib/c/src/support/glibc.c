/* The names that glibc's headers put into objects compiled by gcc, so that such objects link. */
#include "../internal.h"
#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

void __stack_chk_fail(void) { __klc_fatal("*** stack smashing detected ***: terminated\n"); }
int __xpg_strerror_r(int number, char *buffer, size_t size) { return strerror_r(number, buffer, size); }
char *__xpg_basename(char *path) { return basename(path); }
int __libc_current_sigrtmin(void) { return SIGRTMIN; }
int __libc_current_sigrtmax(void) { return SIGRTMAX; }
ssize_t __getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    return getdelim(line, capacity, delimiter, stream);
}
int __posix_getopt(int count, char *const *arguments, const char *letters) { return getopt(count, arguments, letters); }

/* signal, under a strict -std. */
sighandler_t __sysv_signal(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_NODEFER};
    return sigaction(number, &action, &action) < 0 ? SIG_ERR : action.sa_handler;
}

int __isoc99_scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(format, vscanf(format, arguments)); }
int __isoc99_fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfscanf(stream, format, arguments));
}
int __isoc99_sscanf(const char *string, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsscanf(string, format, arguments));
}
int __isoc99_swscanf(const wchar_t *string, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vswscanf(string, format, arguments));
}
int __isoc99_vscanf(const char *format, va_list arguments) { return vscanf(format, arguments); }
int __isoc99_vfscanf(FILE *stream, const char *format, va_list arguments) { return vfscanf(stream, format, arguments); }
int __isoc99_vsscanf(const char *string, const char *format, va_list arguments) {
    return vsscanf(string, format, arguments);
}
int __isoc23_scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(format, vscanf(format, arguments)); }
int __isoc23_fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfscanf(stream, format, arguments));
}
int __isoc23_sscanf(const char *string, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsscanf(string, format, arguments));
}
long __isoc23_strtol(const char *text, char **end, int base) { return strtol(text, end, base); }
long long __isoc23_strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
unsigned long __isoc23_strtoul(const char *text, char **end, int base) { return strtoul(text, end, base); }
unsigned long long __isoc23_strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }

/* The tables behind <ctype.h>'s macros, indexed from -128 to 255. They are filled in when first asked for. */
enum { FIRST_INDEX = -128, TABLE_SIZE = 384 };

const unsigned short **__ctype_b_loc(void) {
    /* In the order of their bits. */
    static int (*const classes[])(int) = {isblank, iscntrl, ispunct,  isalnum, [8] = isupper, islower,
                                          isalpha, isdigit, isxdigit, isspace, isprint,       isgraph};
    static unsigned short table[TABLE_SIZE];
    static const unsigned short *origin;
    for (int c = 0; !origin && c < 128; c++)
        for (size_t bit = 0; bit < COUNT_OF(classes); bit++)
            table[c - FIRST_INDEX] |= (classes[bit] && classes[bit](c)) << bit;
    origin = table - FIRST_INDEX;
    return &origin;
}

struct case_table {
    const int *origin;
    int entries[TABLE_SIZE];
};

static const int **filled(struct case_table *table, int (*change)(int)) {
    for (int i = 0; !table->origin && i < TABLE_SIZE; i++) table->entries[i] = change(i + FIRST_INDEX);
    table->origin = table->entries - FIRST_INDEX;
    return &table->origin;
}

const int **__ctype_tolower_loc(void) {
    static struct case_table table;
    return filled(&table, tolower);
}

const int **__ctype_toupper_loc(void) {
    static struct case_table table;
    return filled(&table, toupper);
}

/* Large files. Every offset has 64 bits already. */
#undef stat64
#undef lstat64
#undef fstat64
int open64(const char *path, int flags, ...) {
    RETURN_WITH_ARGUMENTS(flags, open(path, flags, va_arg(arguments, mode_t)));
}
int fcntl64(int file, int command, ...) {
    RETURN_WITH_ARGUMENTS(command, fcntl(file, command, va_arg(arguments, long)));
}
off_t lseek64(int file, off_t offset, int whence) { return lseek(file, offset, whence); }
ssize_t pread64(int file, void *to, size_t size, off_t at) { return pread(file, to, size, at); }
ssize_t pwrite64(int file, const void *from, size_t size, off_t at) { return pwrite(file, from, size, at); }
int ftruncate64(int file, off_t size) { return ftruncate(file, size); }
int stat64(const char *path, struct stat *status) { return stat(path, status); }
int lstat64(const char *path, struct stat *status) { return lstat(path, status); }
int fstat64(int file, struct stat *status) { return fstat(file, status); }
int mkstemp64(char *pattern) { return mkstemp(pattern); }
struct dirent *readdir64(DIR *directory) { return readdir(directory); }
void *mmap64(void *address, size_t size, int protection, int flags, int file, off_t at) {
    return mmap(address, size, protection, flags, file, at);
}
FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
FILE *freopen64(const char *path, const char *mode, FILE *stream) { return freopen(path, mode, stream); }
FILE *tmpfile64(void) { return tmpfile(); }
int fseeko64(FILE *stream, off_t offset, int whence) { return fseek(stream, offset, whence); }
off_t ftello64(FILE *stream) { return ftell(stream); }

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
