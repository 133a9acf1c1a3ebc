/* Clocks, timers and sleeping. */
#include "../internal.h"
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>

/* The kernel maps a small shared object into every process, whose functions read the clock without a system call. */
static uintptr_t find_in_vdso(const char *name) {
    int saved = errno;
    uintptr_t image = getauxval(AT_SYSINFO_EHDR), base = 0, tables[DT_SYMTAB + 1] = {0};
    errno = saved;
    if (!image) return 0;
    const Elf64_Ehdr *header = (const void *)image;
    const Elf64_Phdr *segments = (const void *)(image + header->e_phoff);
    const uint64_t *dynamic = NULL;
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD) base = image + segments[i].p_offset - segments[i].p_vaddr;
        if (segments[i].p_type == PT_DYNAMIC) dynamic = (const void *)(image + segments[i].p_offset);
    }
    for (; dynamic && dynamic[0]; dynamic += 2)
        if (dynamic[0] < COUNT_OF(tables)) tables[dynamic[0]] = base + dynamic[1];
    if (!tables[DT_HASH] || !tables[DT_STRTAB] || !tables[DT_SYMTAB]) return 0;
    const Elf64_Sym *symbols = (const void *)tables[DT_SYMTAB];
    for (uint32_t i = 0, count = ((const uint32_t *)tables[DT_HASH])[1]; i < count; i++)
        if (strcmp((const char *)tables[DT_STRTAB] + symbols[i].st_name, name) == 0) return base + symbols[i].st_value;
    return 0;
}

typedef int clock_reader(clockid_t, struct timespec *);

static int ask_kernel(clockid_t clock, struct timespec *now) { return RAW_SYSCALL(clock_gettime, clock, now); }

COLD static clock_reader *choose_reader(void) {
    uintptr_t found = find_in_vdso("__vdso_clock_gettime");
    return found ? (clock_reader *)found : ask_kernel;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    static clock_reader *reader;
    if (!reader) reader = choose_reader();
    int result = reader(clock, now);
    return result ? fail(-result) : 0;
}

int clock_getres(clockid_t clock, struct timespec *resolution) { return SYSCALL(clock_getres, clock, resolution); }
int clock_settime(clockid_t clock, const struct timespec *time) { return SYSCALL(clock_settime, clock, time); }
int settimeofday(const struct timeval *time, const struct timezone *zone) { return SYSCALL(settimeofday, time, zone); }

int clock_getcpuclockid(pid_t process, clockid_t *clock) {
    enum { SCHEDULED_TIME_OF_PROCESS = 2 };
    *clock = ~process * 8 + SCHEDULED_TIME_OF_PROCESS;
    return RAW_SYSCALL(clock_getres, *clock, 0) < 0 ? ESRCH : 0;
}

int adjtime(const struct timeval *change, struct timeval *left) {
    enum { MILLION = 1000000 };
    if (change && labs(change->tv_sec) > INT_MAX / MILLION - 2) return fail(EINVAL);
    struct timex request = {change ? ADJ_OFFSET_SINGLESHOT : ADJ_OFFSET_SS_READ,
                            .offset = change ? change->tv_sec * MILLION + change->tv_usec : 0};
    if (adjtimex(&request) < 0) return -1;
    if (left) *left = (struct timeval){request.offset / MILLION, request.offset % MILLION};
    return 0;
}

int timespec_getres(struct timespec *resolution, int base) {
    return base == TIME_UTC && clock_getres(CLOCK_REALTIME, resolution) == 0 ? base : 0;
}
int timespec_get(struct timespec *now, int base) {
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

time_t time(time_t *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (result) *result = now.tv_sec;
    return now.tv_sec;
}

int gettimeofday(struct timeval *result, void *zone) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (result) *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone) *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

int ftime(struct timeb *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *result = (struct timeb){.time = now.tv_sec, .millitm = now.tv_nsec / 1000000};
    return 0;
}

clock_t clock(void) {
    struct timespec used;
    return clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) ? -1 : used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

clock_t times(struct tms *used) { return SYSCALL(times, used); }
double difftime(time_t later, time_t earlier) { return (double)((long double)later - earlier); }

int getitimer(unsigned timer, struct itimerval *value) { return SYSCALL(getitimer, timer, value); }
int setitimer(unsigned timer, const struct itimerval *value, struct itimerval *old) {
    return SYSCALL(setitimer, timer, value, old);
}

useconds_t ualarm(useconds_t first, useconds_t interval) {
    struct itimerval timer = {{interval / 1000000, interval % 1000000}, {first / 1000000, first % 1000000}};
    return setitimer(ITIMER_REAL, &timer, &timer) < 0 ? -1 : timer.it_value.tv_sec * 1000000 + timer.it_value.tv_usec;
}

int nanosleep(const struct timespec *duration, struct timespec *left) {
    return BLOCKING_SYSCALL(nanosleep, duration, left);
}
int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    return clock == CLOCK_THREAD_CPUTIME_ID ? EINVAL : -RAW_BLOCKING_SYSCALL(clock_nanosleep, clock, flags, time, left);
}
int usleep(useconds_t microseconds) {
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000L}, NULL);
}

unsigned sleep(unsigned seconds) {
    struct timespec left = {seconds, 0};
    return nanosleep(&left, &left) ? left.tv_sec : 0;
}
