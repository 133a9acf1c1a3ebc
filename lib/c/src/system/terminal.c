/* Terminals and pseudo-terminals. */
#include "../internal.h"
#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <utmp.h>

/* The kernel's structure is the front of ours. */
int tcgetattr(int file, struct termios *settings) {
    struct termios found = {0};
    if (ioctl(file, TCGETS, &found) < 0) return -1;
    found.c_ispeed = found.c_ospeed = found.c_cflag & CBAUD;
    *settings = found;
    return 0;
}

int tcsetattr(int file, int when, const struct termios *settings) {
    return (unsigned)when > TCSAFLUSH ? fail(EINVAL) : ioctl(file, TCSETS + when, settings);
}

int isatty(int file) { return tcgetattr(file, &(struct termios){0}) == 0; }
int tcdrain(int file) { return BLOCKING_SYSCALL(ioctl, file, TCSBRK, 1L); }
int tcsendbreak(int file, int duration) { return (void)duration, ioctl(file, TCSBRK, 0L); }
int tcflow(int file, int action) { return ioctl(file, TCXONC, (long)action); }
int tcflush(int file, int queue) { return ioctl(file, TCFLSH, (long)queue); }
int tcsetpgrp(int file, pid_t group) { return ioctl(file, TIOCSPGRP, &group); }

static int ask(int file, unsigned long request) {
    int answer;
    return ioctl(file, request, &answer) < 0 ? -1 : answer;
}

pid_t tcgetpgrp(int file) { return ask(file, TIOCGPGRP); }
pid_t tcgetsid(int file) { return ask(file, TIOCGSID); }

/* One speed serves both directions. */
int cfsetospeed(struct termios *settings, speed_t speed) {
    if (speed & ~CBAUD) return fail(EINVAL);
    settings->c_cflag = (settings->c_cflag & ~CBAUD) | speed;
    settings->c_ispeed = settings->c_ospeed = speed;
    return 0;
}

int cfsetispeed(struct termios *settings, speed_t speed) { return speed ? cfsetospeed(settings, speed) : 0; }

/* BSD's also takes a plain number of bauds. */
int cfsetspeed(struct termios *settings, speed_t speed) {
    static const speed_t bauds[] = {0,       50,      75,      110,     134,     150,     200,    300,
                                    600,     1200,    1800,    2400,    4800,    9600,    19200,  38400,
                                    57600,   115200,  230400,  460800,  500000,  576000,  921600, 1000000,
                                    1152000, 1500000, 2000000, 2500000, 3000000, 3500000, 4000000};
    for (speed_t i = 0; i < COUNT_OF(bauds); i++)
        if (bauds[i] == speed) return cfsetospeed(settings, i <= B38400 ? i : CBAUDEX + i - B38400);
    return cfsetospeed(settings, speed);
}

speed_t cfgetospeed(const struct termios *settings) { return settings->c_cflag & CBAUD; }
speed_t cfgetispeed(const struct termios *settings) { return cfgetospeed(settings); }

void cfmakeraw(struct termios *settings) {
    settings->c_iflag &= ~(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON);
    settings->c_oflag &= ~OPOST;
    settings->c_lflag &= ~(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
    settings->c_cflag = (settings->c_cflag & ~(CSIZE | PARENB)) | CS8;
    settings->c_cc[VMIN] = 1;
    settings->c_cc[VTIME] = 0;
}

int ttyname_r(int file, char *name, size_t size) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = isatty(file) ? readlink(link, name, size) : -1;
    if (length < 0) return errno;
    if ((size_t)length == size) return errno = ERANGE;
    name[length] = 0;
    return 0;
}

char *ttyname(int file) {
    static char name[TTY_NAME_MAX];
    return ttyname_r(file, name, sizeof name) ? NULL : name;
}

char *ctermid(char *name) { return name ? strcpy(name, "/dev/tty") : "/dev/tty"; }
int getpt(void) { return posix_openpt(O_RDWR); }
int posix_openpt(int flags) { return open("/dev/ptmx", flags); }
int grantpt(int file) { return ask(file, TIOCGPTN) < 0 ? -1 : 0; }
int unlockpt(int file) { return ioctl(file, TIOCSPTLCK, &(int){0}); }

int ptsname_r(int file, char *name, size_t size) {
    int number = ask(file, TIOCGPTN);
    if (number < 0) return errno;
    return (size_t)snprintf(name, size, "/dev/pts/%d", number) < size ? 0 : (errno = ERANGE);
}

char *ptsname(int file) {
    static char name[TTY_NAME_MAX];
    return ptsname_r(file, name, sizeof name) ? NULL : name;
}

int openpty(int *master, int *terminal, char *name, const struct termios *settings, const struct winsize *size) {
    char path[TTY_NAME_MAX];
    int outer = posix_openpt(O_RDWR | O_NOCTTY);
    if (outer < 0) return -1;
    int inner = unlockpt(outer) || ptsname_r(outer, path, sizeof path) ? -1 : open(path, O_RDWR | O_NOCTTY);
    if (inner < 0) return RAW_SYSCALL(close, outer), -1;
    if (settings) tcsetattr(inner, TCSAFLUSH, settings);
    if (size) ioctl(inner, TIOCSWINSZ, size);
    if (name) strcpy(name, path);
    *master = outer;
    *terminal = inner;
    return 0;
}

int login_tty(int terminal) {
    setsid();
    if (ioctl(terminal, TIOCSCTTY, 0L) < 0) return -1;
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) dup2(terminal, file);
    return terminal > STDERR_FILENO ? close(terminal) : 0;
}

int forkpty(int *master, char *name, const struct termios *settings, const struct winsize *size) {
    int outer, inner;
    if (openpty(&outer, &inner, name, settings, size) < 0) return -1;
    pid_t child = fork();
    if (child <= 0) RAW_SYSCALL(close, outer);
    if (child != 0) RAW_SYSCALL(close, inner);
    if (child == 0 && login_tty(inner) < 0) _exit(1);
    if (child > 0) *master = outer;
    return child;
}

char *getpass(const char *prompt) {
    static char *line;
    static size_t capacity;
    FILE *terminal = fopen("/dev/tty", "r+e"), *in = terminal ? terminal : stdin, *out = terminal ? terminal : stderr;
    struct termios saved;
    bool is_terminal = tcgetattr(fileno(in), &saved) == 0;
    if (is_terminal) {
        struct termios silent = saved;
        silent.c_lflag = (silent.c_lflag & ~ECHO) | ECHONL;
        tcsetattr(fileno(in), TCSAFLUSH, &silent);
    }
    fputs(prompt, out);
    ssize_t length = getline(&line, &capacity, in);
    if (line) line[length < 0 ? 0 : strcspn(line, "\n")] = 0;
    if (is_terminal) tcsetattr(fileno(in), TCSAFLUSH, &saved);
    if (terminal) fclose(terminal);
    return line;
}
