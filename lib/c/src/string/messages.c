/* What errors and signals are called. The words are those that users of Linux know and search for. */
#include "../number/number.h"
#include <signal.h>
#include <string.h>

/* In order of number, each ended by a zero. That takes half the room of a table of pointers. */
static const char error_messages[] =
    "Success\0Operation not permitted\0No such file or directory\0No such process\0Interrupted system call\0"
    "Input/output error\0No such device or address\0Argument list too long\0Exec format error\0"
    "Bad file descriptor\0No child processes\0Resource temporarily unavailable\0Cannot allocate memory\0"
    "Permission denied\0Bad address\0Block device required\0Device or resource busy\0File exists\0"
    "Invalid cross-device link\0No such device\0Not a directory\0Is a directory\0Invalid argument\0"
    "Too many open files in system\0Too many open files\0Inappropriate ioctl for device\0Text file busy\0"
    "File too large\0No space left on device\0Illegal seek\0Read-only file system\0Too many links\0Broken pipe\0"
    "Numerical argument out of domain\0Numerical result out of range\0Resource deadlock avoided\0"
    "File name too long\0No locks available\0Function not implemented\0Directory not empty\0"
    "Too many levels of symbolic links\0\0No message of desired type\0Identifier removed\0"
    "Channel number out of range\0Level 2 not synchronized\0Level 3 halted\0Level 3 reset\0"
    "Link number out of range\0Protocol driver not attached\0No CSI structure available\0Level 2 halted\0"
    "Invalid exchange\0Invalid request descriptor\0Exchange full\0No anode\0Invalid request code\0Invalid slot\0\0"
    "Bad font file format\0Device not a stream\0No data available\0Timer expired\0Out of streams resources\0"
    "Machine is not on the network\0Package not installed\0Object is remote\0Link has been severed\0"
    "Advertise error\0Srmount error\0Communication error on send\0Protocol error\0Multihop attempted\0"
    "RFS specific error\0Bad message\0Value too large for defined data type\0Name not unique on network\0"
    "File descriptor in bad state\0Remote address changed\0Can not access a needed shared library\0"
    "Accessing a corrupted shared library\0.lib section in a.out corrupted\0"
    "Attempting to link in too many shared libraries\0Cannot exec a shared library directly\0"
    "Invalid or incomplete multibyte or wide character\0Interrupted system call should be restarted\0"
    "Streams pipe error\0Too many users\0Socket operation on non-socket\0Destination address required\0"
    "Message too long\0Protocol wrong type for socket\0Protocol not available\0Protocol not supported\0"
    "Socket type not supported\0Operation not supported\0Protocol family not supported\0"
    "Address family not supported by protocol\0Address already in use\0Cannot assign requested address\0"
    "Network is down\0Network is unreachable\0Network dropped connection on reset\0"
    "Software caused connection abort\0Connection reset by peer\0No buffer space available\0"
    "Transport endpoint is already connected\0Transport endpoint is not connected\0"
    "Cannot send after transport endpoint shutdown\0Too many references: cannot splice\0Connection timed out\0"
    "Connection refused\0Host is down\0No route to host\0Operation already in progress\0Operation now in progress\0"
    "Stale file handle\0Structure needs cleaning\0Not a XENIX named type file\0No XENIX semaphores available\0"
    "Is a named type file\0Remote I/O error\0Disk quota exceeded\0No medium found\0Wrong medium type\0"
    "Operation canceled\0Required key not available\0Key has expired\0Key has been revoked\0"
    "Key was rejected by service\0Owner died\0State not recoverable\0Operation not possible due to RF-kill\0"
    "Memory page has hardware error\0";

static const char signal_messages[] =
    "\0Hangup\0Interrupt\0Quit\0Illegal instruction\0Trace/breakpoint trap\0Aborted\0Bus error\0"
    "Floating point exception\0Killed\0User defined signal 1\0Segmentation fault\0User defined signal 2\0"
    "Broken pipe\0Alarm clock\0Terminated\0Stack fault\0Child exited\0Continued\0Stopped (signal)\0Stopped\0"
    "Stopped (tty input)\0Stopped (tty output)\0Urgent I/O condition\0CPU time limit exceeded\0"
    "File size limit exceeded\0Virtual timer expired\0Profiling timer expired\0Window changed\0I/O possible\0"
    "Power failure\0Bad system call\0";

static char *find(const char *messages, size_t size, int number) {
    const char *end = messages + size - 1;
    for (; number > 0 && messages < end; number--) messages += strlen(messages) + 1;
    return number == 0 && *messages ? (char *)messages : NULL;
}

enum { MESSAGE_SIZE = 32 };

static char *numbered(char *message, const char *words, int number) {
    char *end = stpcpy(message, words);
    if (number < 0) *end++ = '-';
    unsigned magnitude = number < 0 ? -(unsigned)number : (unsigned)number;
    __klc_write_digits(end, magnitude, count_digits(magnitude));
    end[count_digits(magnitude)] = 0;
    return message;
}

static char *describe_error(int number, char *room) {
    char *message = find(error_messages, sizeof error_messages, number);
    return message ? message : numbered(room, "Unknown error ", number);
}

char *strerror(int number) {
    static _Thread_local char room[MESSAGE_SIZE];
    return describe_error(number, room);
}

/* POSIX's strerror_r. */
int __xpg_strerror_r(int number, char *buffer, size_t size) {
    char room[MESSAGE_SIZE], *message = describe_error(number, room);
    size_t length = strlcpy(buffer, message, size);
    return message == room ? EINVAL : length >= size ? ERANGE : 0;
}

/* GNU's. */
char *strerror_r(int number, char *buffer, size_t size) {
    if (__xpg_strerror_r(number, buffer, size) == EINVAL) return size ? buffer : "Unknown error";
    return find(error_messages, sizeof error_messages, number);
}

char *strsignal(int number) {
    static _Thread_local char room[MESSAGE_SIZE];
    if (number >= SIGRTMIN && number <= SIGRTMAX) return numbered(room, "Real-time signal ", number - SIGRTMIN);
    char *message = find(signal_messages, sizeof signal_messages, number);
    return message ? message : numbered(room, "Unknown signal ", number);
}

const char *strerrordesc_np(int number) { return find(error_messages, sizeof error_messages, number); }
const char *sigdescr_np(int number) { return find(signal_messages, sizeof signal_messages, number); }

const char *sigabbrev_np(int number) {
    static const char names[] =
        "\0HUP\0INT\0QUIT\0ILL\0TRAP\0ABRT\0BUS\0FPE\0KILL\0USR1\0SEGV\0USR2\0PIPE\0ALRM\0TERM\0STKFLT\0CHLD\0CONT\0"
        "STOP\0TSTP\0TTIN\0TTOU\0URG\0XCPU\0XFSZ\0VTALRM\0PROF\0WINCH\0POLL\0PWR\0SYS\0";
    return find(names, sizeof names, number);
}
