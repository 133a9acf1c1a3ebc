/* Messages on standard error. */
#include "stream.h"
#include <assert.h>
#include <err.h>
#include <error.h>
#include <fmtmsg.h>
#include <paths.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

static struct iovec part(const char *text) { return (struct iovec){(void *)text, strlen(text)}; }

static void report(const char *subject, const char *message) {
    HOLD_STREAM(stderr);
    int saved = errno;
    if (subject && *subject) {
        fputs(subject, stderr);
        fputs(": ", stderr);
    }
    fputs(message, stderr);
    fputc('\n', stderr);
    errno = saved;
}

void perror(const char *subject) { report(subject, ERROR_TEXT(errno)); }
void psignal(int signal, const char *subject) { report(subject, strsignal(signal)); }
void psiginfo(const siginfo_t *information, const char *subject) { psignal(information->si_signo, subject); }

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
    HOLD_STREAM(stderr);
    fprintf(stderr, "%s: ", program);
    if (format) vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", format && cause ? ": " : "", cause ? cause : "");
}

void vwarn(const char *format, va_list arguments) {
    complain(program_invocation_short_name, format, arguments, ERROR_TEXT(errno));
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

WEAK unsigned error_message_count;
WEAK int error_one_per_line;
WEAK void (*error_print_progname)(void);

static void report_error(int number, const char *file, unsigned line, const char *format, va_list arguments) {
    fflush(stdout);
    HOLD_STREAM(stderr);
    if (error_print_progname)
        error_print_progname();
    else
        fprintf(stderr, file ? "%s:" : "%s: ", program_invocation_name);
    if (file) fprintf(stderr, "%s:%u: ", file, line);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, number ? ": %s\n" : "\n", ERROR_TEXT(number));
    error_message_count++;
}

void error(int status, int number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error(number, NULL, 0, format, arguments);
    va_end(arguments);
    if (status) exit(status);
}

void error_at_line(int status, int number, const char *file, unsigned line, const char *format, ...) {
    static const char *last_file;
    static unsigned last_line;
    if (error_one_per_line) {
        if (line == last_line && (file && last_file ? strcmp(file, last_file) == 0 : file == last_file)) return;
        last_file = file, last_line = line;
    }
    va_list arguments;
    va_start(arguments, format);
    report_error(number, file, line, format, arguments);
    va_end(arguments);
    if (status) exit(status);
}

/* The parts of an X/Open message, in order. MSGVERB may list those that standard error is to show. */
enum { LABEL, SEVERITY, TEXT, ACTION, TAG, PART_COUNT };

static void choose_parts(const char *parts[PART_COUNT]) {
    static const char *const names[] = {"label", "severity", "text", "action", "tag"};
    const char *list = getenv("MSGVERB");
    bool is_listed[PART_COUNT] = {0};
    if (!list || !*list) return;
    for (size_t length; *list; list += length + (list[length] == ':')) {
        length = strcspn(list, ":");
        int i = 0;
        while (i < PART_COUNT && (strlen(names[i]) != length || strncmp(names[i], list, length))) i++;
        if (i == PART_COUNT) return;
        is_listed[i] = true;
    }
    for (int i = 0; i < PART_COUNT; i++)
        if (!is_listed[i]) parts[i] = NULL;
}

static bool put_parts(FILE *out, const char *const parts[PART_COUNT]) {
    static const char *const after[] = {[LABEL] = ": ", [SEVERITY] = ": ", [TEXT] = "\n", [ACTION] = "  ", [TAG] = ""};
    const char *separator = "";
    for (int i = 0; i < PART_COUNT; i++) {
        if (!parts[i]) continue;
        fprintf(out, "%s%s%s", separator, i == ACTION ? "TO FIX: " : "", parts[i]);
        separator = after[i];
    }
    return putc('\n', out) != EOF && fflush(out) == 0;
}

int fmtmsg(long classes, const char *label, int severity, const char *text, const char *action, const char *tag) {
    static const char *const severities[] = {NULL, "HALT", "ERROR", "WARNING", "INFO"};
    if ((unsigned)severity >= COUNT_OF(severities) || (label && !strchr(label, ':'))) return MM_NOTOK;
    const char *parts[] = {label, severities[severity], text, action, tag};
    int result = MM_OK;
    if (classes & MM_CONSOLE) {
        FILE *console = fopen(_PATH_CONSOLE, "ae");
        if (!console || !put_parts(console, parts)) result = MM_NOCON;
        if (console) fclose(console);
    }
    choose_parts(parts);
    if (classes & MM_PRINT && !put_parts(stderr, parts)) result = result == MM_OK ? MM_NOMSG : MM_NOTOK;
    return result;
}

void __assert_perror_fail(int error, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s: %s:%u: %s: Unexpected error: %s.\n", program_invocation_short_name, file, line, function,
            ERROR_TEXT(error));
    abort();
}
