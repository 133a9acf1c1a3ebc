// not interpreted: it starts other programs
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static sigjmp_buf recovery;
static void recover(int signal, siginfo_t *information, void *context) {
    (void)context, siglongjmp(recovery, signal + (information->si_addr == NULL));
}

static void run_commands(void) {
    setenv("GREETING", "hello", 1);
    printf("%d\n", WEXITSTATUS(system("echo $GREETING; exit 7")));
    char line[32];
    FILE *pipe = popen("printf 'b\\na\\n' | sort", "r");
    while (fgets(line, sizeof line, pipe)) fputs(line, stdout);
    printf("%d\n", pclose(pipe));
    pipe = popen("tr a-z A-Z", "w");
    fputs("through a pipe\n", pipe);
    pclose(pipe);

    pid_t child;
    printf("%s\n", strerror(posix_spawnp(&child, "no-such-program", NULL, NULL, (char *[]){"x", NULL}, environ)));
    if ((child = fork()) == 0) execlp("sh", "sh", "-c", "kill -TERM $$", NULL);
    int status;
    waitpid(child, &status, 0);
    printf("%d %d %s\n", WIFEXITED(status), WIFSIGNALED(status), strsignal(WTERMSIG(status)));
}

static void use_terminal(void) {
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    unlockpt(master);
    FILE *terminal = fopen(ptsname(master), "w");
    struct termios settings;
    tcgetattr(fileno(terminal), &settings);
    cfmakeraw(&settings);
    tcsetattr(fileno(terminal), TCSANOW, &settings);
    /* A terminal is line buffered. */
    fputs("held", terminal);
    printf("%d %d %d ", isatty(fileno(terminal)), isatty(0), poll(&(struct pollfd){master, POLLIN, 0}, 1, 0));
    fputc('\n', terminal);
    char line[16];
    printf("%.*s", (int)read(master, line, sizeof line), line);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    run_commands();
    use_terminal();

    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = recover, .sa_flags = SA_SIGINFO}, NULL);
    for (volatile int i = 0; i < 2; i++) {
        volatile int *volatile nowhere = NULL;
        int caught = sigsetjmp(recovery, 1);
        if (!caught) *nowhere = 1;
        printf("caught %d\n", caught);
    }

    int ends[2];
    char text[8] = "";
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    send(ends[0], "ping", 4, 0);
    printf("%zd %s\n", recv(ends[1], text, 7, 0), text);

    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    usleep(2000);
    clock_gettime(CLOCK_MONOTONIC, &after);
    printf("%d\n", (after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 2000000);
}
