/* Messages on standard error. */
#include "../internal.h"
#include <assert.h>
#include <err.h>
#include <error.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

static struct iovec part(const char *text) { return (struct iovec){(void *)text, strlen(text)}; }

static void report(const char *subject, const char *message) {
    int saved = errno;
    if (subject && *subject) {
        fputs(subject, stderr);
        fputs(": ", stderr);
    }
    fputs(message, stderr);
    fputc('\n', stderr);
    errno = saved;
}

void perror(const char *subject) { report(subject, strerror(errno)); }
void psignal(int signal, const char *subject) { report(subject, strsignal(signal)); }

/* Uses no stream, since asserts are everywhere and should cost a program little. */
void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    char number[12] = {0}, *digits = number + sizeof number - 1;
    do *--digits = (char)('0' + line % 10);
    while (line /= 10);
    const char *texts[] = {program_invocation_short_name,
                           ": ",
                           file,
                           ":",
                           digits,
                           ": ",
                           function,
                           ": Assertion `",
                           condition,
                           "' failed.\n"};
    struct iovec parts[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) parts[i] = part(texts[i]);
    writev(2, parts, COUNT_OF(parts));
    abort();
}

/* "program: text: cause", where the text and the cause may be missing. */
static void complain(const char *program, const char *format, va_list arguments, const char *cause) {
    fprintf(stderr, "%s: ", program);
    if (format) vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", format && cause ? ": " : "", cause ? cause : "");
}

void vwarn(const char *format, va_list arguments) {
    complain(program_invocation_short_name, format, arguments, strerror(errno));
}
void vwarnx(const char *format, va_list arguments) { complain(program_invocation_short_name, format, arguments, NULL); }

void verr(int status, const char *format, va_list arguments) {
    vwarn(format, arguments);
    exit(status);
}

void verrx(int status, const char *format, va_list arguments) {
    vwarnx(format, arguments);
    exit(status);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vwarn(format, arguments);
    va_end(arguments);
}

void warnx(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
}

void err(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verr(status, format, arguments);
}

void errx(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verrx(status, format, arguments);
}

unsigned error_message_count;

void error(int status, int number, const char *format, ...) {
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    complain(program_invocation_name, format, arguments, number ? strerror(number) : NULL);
    va_end(arguments);
    error_message_count++;
    if (status) exit(status);
}
