/* The system's log: one datagram for each message, in the form of RFC 3164. */
#include "../internal.h"
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

static const char *identity;
static int options, facility = LOG_USER, mask = LOG_UPTO(LOG_DEBUG);

void openlog(const char *name, int new_options, int new_facility) {
    identity = name;
    options = new_options;
    if (new_facility) facility = new_facility;
}

void closelog(void) { identity = NULL; }

int setlogmask(int new_mask) {
    int old = mask;
    if (new_mask) mask = new_mask;
    return old;
}

void vsyslog(int priority, const char *format, va_list arguments) {
    if (!(mask & LOG_MASK(LOG_PRI(priority)))) return;
    int saved = errno;
    char text[1024], process[16] = "", date[16], line[sizeof text + 128];
    vsnprintf(text, sizeof text, format, arguments);
    if (options & LOG_PID) snprintf(process, sizeof process, "[%d]", getpid());
    strftime(date, sizeof date, "%b %e %T", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    int header = sprintf(line, "<%d>%s ", priority == LOG_PRI(priority) ? priority | facility : priority, date);
    int length = header + sprintf(line + header, "%.64s%s: %s", identity ? identity : program_invocation_short_name,
                                  process, text);
    if (options & LOG_PERROR) dprintf(STDERR_FILENO, "%s%s", line + header, line[length - 1] == '\n' ? "" : "\n");

    static const struct sockaddr_un log = {AF_UNIX, "/dev/log"};
    int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    sendto(sender, line, length, MSG_NOSIGNAL, (const struct sockaddr *)&log, sizeof log);
    close(sender);
    errno = saved;
}

void syslog(int priority, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsyslog(priority, format, arguments);
    va_end(arguments);
}
