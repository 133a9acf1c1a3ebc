/* The wider library, a family at a time. No name is looked up in the DNS. */
#define _GNU_SOURCE
#include <aio.h>
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <fmtmsg.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <grp.h>
#include <iconv.h>
#include <ifaddrs.h>
#include <langinfo.h>
#include <link.h>
#include <locale.h>
#include <math.h>
#include <mntent.h>
#include <monetary.h>
#include <mqueue.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/ether.h>
#include <pty.h>
#include <pwd.h>
#include <resolv.h>
#include <sched.h>
#include <search.h>
#include <semaphore.h>
#include <shadow.h>
#include <spawn.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <utmpx.h>
#include <wchar.h>
#include <wctype.h>
#include <wordexp.h>

#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#define TEXT(x) printf("%s = %s\n", #x, (x) ?: "(none)")

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
    printf("%s %d %d %d %d\n", path, kind, place->base, place->level, !access(path + place->base, F_OK));
    return strcmp(path, "tree/a/b") ? FTW_CONTINUE : FTW_SKIP_SUBTREE;
}

static void trees(void) {
    system("rm -rf tree; mkdir -p tree/a/b/c tree/empty; touch tree/a/b/x tree/f; ln -s .. tree/a/up; ln -s no tree/broken");
    int options[] = {FTS_PHYSICAL, FTS_LOGICAL, FTS_PHYSICAL | FTS_NOCHDIR | FTS_SEEDOT};
    for (int i = 0; i < 6; i++) {
        FTS *walk = fts_open((char *[]){"tree/a", "missing", "tree", NULL}, options[i % 3], by_name);
        for (FTSENT *it = fts_children(walk, 0); it; it = it->fts_link) TEXT(it->fts_name);
        for (FTSENT *it; (it = fts_read(walk));) {
            printf("%s %s %d %d %d\n", it->fts_path, it->fts_name, it->fts_info, it->fts_level, it->fts_pathlen);
            if (i >= 3 && it->fts_info == FTS_D && *it->fts_name == 'b') fts_set(walk, it, FTS_SKIP);
            if (i >= 3 && it->fts_info == FTS_SL) fts_set(walk, it, FTS_FOLLOW);
        }
        SHOW(errno), SHOW(fts_close(walk));
    }
    SHOW(nftw("tree", visit, 9, FTW_PHYS | FTW_CHDIR | FTW_ACTIONRETVAL));
    SHOW(nftw("tree/empty", visit, 9, FTW_DEPTH | FTW_CHDIR));
    glob_t found;
    SHOW(glob("tree/*/", 0, NULL, &found)), SHOW(found.gl_pathc), SHOW(found.gl_flags & GLOB_MAGCHAR);
    SHOW(glob("plain", GLOB_NOMAGIC, NULL, &found)), SHOW(glob("~no-such-user/x", GLOB_TILDE_CHECK, NULL, &found));

    setenv("TWO", "one two", 1);
    const char *texts[] = {"a 'b c' \"$TWO\" $TWO tree/[ef]*", "$((2 * (3 + 4))) ${NO:-x}", "$(echo a b)", "a|b", "'a", ""};
    for (size_t i = 0; i < 2 * sizeof texts / sizeof *texts; i++) {
        wordexp_t words = {.we_offs = 1};
        int error = wordexp(texts[i / 2], &words, i % 2 ? WRDE_NOCMD | WRDE_DOOFFS : 0);
        for (size_t j = 0; !error && j < words.we_wordc; j++) printf("[%s]", words.we_wordv[j + i % 2]);
        SHOW(error);
    }
}

static ucontext_t outer, inner;

static void coroutine(int a, int b, int c, int d, int e, int f, int g, int h) {
    for (int i = 0; i < 2; i++) printf("%d %d %d %.1f\n", a, f, g + h, 0.5), swapcontext(&inner, &outer);
}

static sem_t told;
static void tell(union sigval value) { sem_post(&told); }
static int child_task(void *text) { return strlen(text); }
static int count_segments(struct dl_phdr_info *object, size_t size, void *unused) { return object->dlpi_phnum > 1 ? 7 : 0; }

static void processes(void) {
    static char stack[1 << 16];
    getcontext(&inner);
    inner.uc_stack = (stack_t){stack, 0, sizeof stack}, inner.uc_link = &outer;
    makecontext(&inner, (void (*)(void))coroutine, 8, 1, 2, 3, 4, 5, 6, 7, 8);
    for (int i = 0; i < 3; i++) SHOW(swapcontext(&outer, &inner));
    int status, master;
    waitpid(clone(child_task, stack + sizeof stack, SIGCHLD, "four"), &status, 0), SHOW(status);
    SHOW(dl_iterate_phdr(count_segments, NULL));

    fflush(stdout);
    pid_t child = forkpty(&master, NULL, NULL, &(struct winsize){24, 99});
    struct winsize size;
    if (child == 0) ioctl(0, TIOCGWINSZ, &size), _exit(size.ws_col + isatty(1));
    waitpid(child, &status, 0), SHOW(WEXITSTATUS(status));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions), posix_spawn_file_actions_addchdir_np(&actions, "tree/a/b");
    fflush(stdout), posix_spawnp(&child, "ls", &actions, NULL, (char *[]){"ls", NULL}, environ), wait(NULL);
    SHOW(posix_spawn(&child, "missing", NULL, NULL, (char *[]){"x", NULL}, environ));
    FILE *first = popen("cat", "w"), *second = popen("cat", "w");
    fflush(stdout), fputs("through the first\n", first), SHOW(pclose(first)), SHOW(pclose(second));

    sigset_t set;
    struct signalfd_siginfo taken;
    sigemptyset(&set), sigaddset(&set, SIGUSR2), sighold(SIGUSR2), raise(SIGUSR2);
    read(signalfd(-1, &set, 0), &taken, sizeof taken), SHOW(taken.ssi_signo), SHOW(sigset(SIGUSR2, SIG_IGN));
    sigfillset(&set), SHOW(sigismember(&set, 32)), SHOW(sigaddset(&set, 33)), SHOW(SIGRTMIN);

    sem_init(&told, 0, 0);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = tell};
    char bytes[8192] = "";
    int file = fileno(tmpfile());
    struct aiocb writes[] = {{file, LIO_WRITE, 0, "abc", 3}, {file, LIO_WRITE, 0, "def", 3, .aio_offset = 3}};
    struct aiocb reading = {file, .aio_buf = bytes, 9, event, .aio_offset = 1};
    writes[0].aio_sigevent.sigev_notify = writes[1].aio_sigevent.sigev_notify = SIGEV_NONE;
    SHOW(lio_listio(LIO_WAIT, (struct aiocb *[]){writes, NULL, writes + 1}, 3, NULL)), SHOW(aio_read(&reading));
    while (aio_error(&reading) == EINPROGRESS) aio_suspend((const struct aiocb *[]){&reading}, 1, NULL);
    sem_wait(&told), SHOW(aio_cancel(file, NULL)), SHOW(aio_return(&reading)), puts(bytes);
    sprintf(bytes, "/klc-test-%d", getpid());
    mqd_t queue = mq_open(bytes, O_RDWR | O_CREAT, 0600, NULL);
    unsigned priority;
    if (mq_unlink(bytes) == 0 && mq_notify(queue, &event) == 0)
        mq_send(queue, "low", 4, 1), mq_send(queue, "high", 5, 2), sem_wait(&told), SHOW(mq_receive(queue, bytes, sizeof bytes, &priority));
}

static FILE *holding(const char *text) { return fmemopen((char *)text, strlen(text), "r"); }

static void tables(void) {
    FILE *file = setmntent("mounts", "w+");
    fputs("# comment\n\n/dev/a  /mnt\\040a\text4 ro,nosuid,size=4 0 2\n", file);
    addmntent(file, &(struct mntent){"b c", "/b", "tmpfs", "rw", 1, 0}), rewind(file);
    for (struct mntent *it; (it = getmntent(file));)
        printf("%s|%s|%s|%d ", it->mnt_fsname, it->mnt_dir, it->mnt_type, it->mnt_passno), TEXT(hasmntopt(it, "size")), TEXT(hasmntopt(it, "suid"));
    putpwent(fgetpwent(holding("ann:x:7:8:Ann:/home:/bin/sh\n")), stdout), putgrent(fgetgrent(holding("g:x:5:a,b\n")), stdout);
    putspent(fgetspent(holding("ann:*:19000:0:99999:7:::\n")), stdout);
    gid_t groups[64];
    SHOW(getgrouplist("root", 12345, groups, &(int){64})), SHOW(groups[0]);

    fclose(fopen("logins", "w")), utmpxname("logins");
    for (int i = 0; i < 3; i++) setutxent(), pututxline(&(struct utmpx){USER_PROCESS, i, "tty", {'0' + i % 2}, "ann"});
    setutxent();
    for (struct utmpx *it; (it = getutxent());) SHOW(it->ut_pid);

    if (!access("/etc/services", R_OK)) TEXT(getservbyport(htons(80), "tcp")->s_aliases[0]), SHOW(getservbyname("domain", "udp")->s_port);
    if (!access("/etc/protocols", R_OK)) SHOW(getprotobyname("UDP")->p_proto), TEXT(getprotobynumber(6)->p_name);
    struct ifaddrs *interfaces;
    getifaddrs(&interfaces);
    for (struct ifaddrs *it = interfaces; it; it = it->ifa_next)
        if (it->ifa_flags & IFF_LOOPBACK)
            printf("%s %d %x\n", it->ifa_name, it->ifa_addr->sa_family, it->ifa_netmask ? ((unsigned *)it->ifa_netmask)[1] : 0);
    TEXT(if_indextoname(if_nametoindex("lo"), (char[IF_NAMESIZE]){0})), TEXT(if_nameindex()->if_name);
    TEXT(ether_ntoa(ether_aton("0:1b:2:03:A4:ff"))), SHOW(inet_network("10.0x2")), TEXT(inet_ntoa(inet_makeaddr(0x8001, 5)));
    for (int i = 0; i < 96; i++) {
        struct addrinfo hints = {AI_NUMERICHOST | (i & 1 ? AI_PASSIVE : 0), i & 2 ? AF_INET : AF_INET6, i / 4 % 4}, *list;
        const char *hosts[] = {NULL, "127.1", "::1"};
        int error = getaddrinfo(hosts[i / 32], i & 16 ? "7" : NULL, &hints, &list);
        for (struct addrinfo *it = error ? NULL : list; it; it = it->ai_next) printf("%d/%d/%d ", it->ai_family, it->ai_socktype, it->ai_protocol);
        printf("%d: %d\n", i, error);
    }
    unsigned char message[64] = {0}, *known[4] = {message};
    SHOW(dn_comp("www.a\\.b.org", message + 12, 50, known, known + 4)), SHOW(dn_comp("mail.A\\.b.org.", message + 30, 30, known, known + 4));
    char name[64];
    SHOW(dn_expand(message, message + 64, message + 30, name, sizeof name)), puts(name);
    int limits[] = {_SC_CLK_TCK, _SC_THREADS, _SC_THREAD_KEYS_MAX, _SC_SYMLOOP_MAX, _SC_2_VERSION, _SC_SEM_VALUE_MAX, _SC_ARG_MAX, 999};
    for (int i = 0; i < 8; i++) SHOW(sysconf(limits[i]));
    SHOW(pathconf(".", _PC_NAME_MAX)), SHOW(fpathconf(0, _PC_NO_TRUNC)), SHOW(confstr(_CS_PATH, name, 5)), SHOW(minor(makedev(300, 70000)));
}

static void text(void) {
    const double numbers[] = {0, -0.0042, 0.5, 9.996, 123.456, -1234567.891, 1e20};
    const char *formats[] = {"%n", "%11i|", "%=*#5n", "%(#6.0n", "%-14#5.4n|", "%!(n%%"};
    char bytes[128];
    for (int i = 0; i < 7 * 6; i++) {
        int point, sign;
        char *digits = ecvt(numbers[i / 6], i % 6 + 1, &point, &sign);
        printf("%.*s %d %d ", i % 6 + 1, digits, point, sign);
        digits = fcvt(numbers[i / 6], i % 6 - 1, &point, &sign);
        printf("%s %d ", digits, point), SHOW(strfmon(bytes, sizeof bytes, formats[i % 6], numbers[i / 6])), puts(bytes);
    }
    TEXT(l64a(123456789)), SHOW(a64l("v/xyz"));
    static int states[5][64];
    for (int i = 0; i < 5; i++) SHOW(random()), initstate(i, (char *)states[i], (int[]){8, 32, 64, 128, 256}[i]), SHOW(random());
    for (int i = 0; i < 5; i++) setstate((char *)states[i]), SHOW(random()), srandom(7), SHOW(random());
    lcong48((unsigned short[]){1, 2, 3, 4, 5, 6, 7}), SHOW(lrand48()), srand48(1), SHOW(lrand48());
    struct hsearch_data table = {0};
    ENTRY *entry;
    hcreate_r(4, &table), hsearch_r((ENTRY){"key", "value"}, ENTER, &entry, &table);
    SHOW(hsearch_r((ENTRY){"key"}, FIND, &entry, &table)), puts(entry->data), SHOW(hsearch_r((ENTRY){"no"}, FIND, &entry, &table));

    locale_t utf8 = newlocale(LC_ALL_MASK, "C.UTF-8", 0);
    SHOW(towupper_l(0xe9, utf8)), SHOW(towupper(0xe9)), SHOW(!!isalpha_l('a', utf8)), TEXT(nl_langinfo_l(CODESET, utf8));
    TEXT(setlocale(LC_CTYPE, "C.UTF-8")), TEXT(setlocale(LC_ALL, NULL));
    wchar_t *wide;
    size_t count;
    FILE *file = open_wmemstream(&wide, &count);
    fwprintf(file, L"\xe9%d", 42), SHOW(ftell(file)), fclose(file), SHOW(count), SHOW(wide[0] + wide[2] + wide[3]);
    file = tmpfile(), fputs("abc", file);
    SHOW(__fpending(file)), SHOW(!!__fwriting(file)), SHOW(!!__freadable(file)), SHOW(__fsetlocking(file, FSETLOCKING_BYCALLER));

    file = fopen("formats", "w"), fputs("%d/%m/%Y %H:%M\n%B %d %Y %T\n", file), fclose(file);
    setenv("DATEMSK", "formats", 1), setenv("TZ", "UTC0", 1);
    const char *dates[] = {"29/2/2024 13:05", "March 1 2030 01:02:03", "30/2/2024 1:1", "never"};
    for (int i = 0; i < 4; i++) getdate(dates[i]) ? SHOW(timegm(getdate(dates[i]))) : SHOW(getdate_err);
    printf("%g %g %g\n", significand(12), scalb(3, 4), drem(7, 2));

    fflush(stdout), dup2(1, 2), program_invocation_name = "it";
    fmtmsg(MM_PRINT, "a:b", MM_ERROR, "text", "act", "tag"), fmtmsg(MM_PRINT, NULL, MM_NOSEV, "alone", NULL, NULL);
    error_one_per_line = 1;
    for (int i = 0; i < 3; i++) error_at_line(0, i, "file", i / 2, "number %d", i);
}

static void convert(const char *to, const char *from, const char *text, size_t size) {
    char bytes[64], *end = bytes;
    iconv_t converter = iconv_open(to, from);
    long result = iconv(converter, (char **)&text, &size, &end, &(size_t){sizeof bytes});
    printf("%s to %s: %ld %d %zu ", from, to, result, result < 0 ? errno : 0, size);
    for (char *p = bytes; p < end; p++) printf("%02x", *p & 255);
    puts(""), iconv_close(converter);
}

static void encodings(void) {
    const char *names[] = {"ISO-8859-2", "ISO-8859-5", "iso-8859-7", "LATIN-9", "windows-1251", "CP1252", "IBM437", "KOI8-R",
                           "UTF-16", "UTF-32", "UCS-2", "UCS-4", "ASCII//IGNORE", "ISO-8859-1//TRANSLIT"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        for (int byte = 0x80; i < 8 && byte < 0x100; byte++) convert("UTF-8", names[i], &(char){byte}, 1);
        convert(names[i], "UTF-8", "a\xc3\xa9\xe4\xb8\xadz", 7);
    }
    convert("UTF-8", "UTF-16", "\xfe\xff\0a\xd8\x3d\xde\0", 8), convert("UTF-8", "UTF-16", "a\0b", 3);
}

int main(void) { trees(), processes(), tables(), encodings(), text(); }
