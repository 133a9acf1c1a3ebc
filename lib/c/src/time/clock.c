/* Clocks, timers and sleeping. */
#include "../internal.h"
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

/* As much of ELF as finding one symbol takes. */
struct elf_header {
    char before[32];
    uint64_t segments;
    char between[16];
    uint16_t segment_count;
};

struct elf_segment {
    uint32_t type, flags;
    uint64_t offset, address, rest[4];
};

struct elf_symbol {
    uint32_t name, details;
    uint64_t address, size;
};

enum { PT_LOAD = 1, PT_DYNAMIC = 2, DT_HASH = 4, DT_STRTAB = 5, DT_SYMTAB = 6 };

/* The kernel maps a small shared object into every process, whose functions read the clock without a system call. */
static uintptr_t find_in_vdso(const char *name) {
    int saved = errno;
    uintptr_t image = getauxval(AT_SYSINFO_EHDR), base = 0, tables[DT_SYMTAB + 1] = {0};
    errno = saved;
    if (!image) return 0;
    const struct elf_header *header = (const void *)image;
    const struct elf_segment *segments = (const void *)(image + header->segments);
    const uint64_t *dynamic = NULL;
    for (int i = 0; i < header->segment_count; i++) {
        if (segments[i].type == PT_LOAD) base = image + segments[i].offset - segments[i].address;
        if (segments[i].type == PT_DYNAMIC) dynamic = (const void *)(image + segments[i].offset);
    }
    for (; dynamic && dynamic[0]; dynamic += 2)
        if (dynamic[0] < COUNT_OF(tables)) tables[dynamic[0]] = base + dynamic[1];
    if (!tables[DT_HASH] || !tables[DT_STRTAB] || !tables[DT_SYMTAB]) return 0;
    const struct elf_symbol *symbols = (const void *)tables[DT_SYMTAB];
    for (uint32_t i = 0, count = ((const uint32_t *)tables[DT_HASH])[1]; i < count; i++)
        if (strcmp((const char *)tables[DT_STRTAB] + symbols[i].name, name) == 0) return base + symbols[i].address;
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

int getitimer(int timer, struct itimerval *value) { return SYSCALL(getitimer, timer, value); }
int setitimer(int timer, const struct itimerval *value, struct itimerval *old) {
    return SYSCALL(setitimer, timer, value, old);
}

useconds_t ualarm(useconds_t first, useconds_t interval) {
    struct itimerval timer = {{interval / 1000000, interval % 1000000}, {first / 1000000, first % 1000000}};
    return setitimer(ITIMER_REAL, &timer, &timer) < 0 ? -1 : timer.it_value.tv_sec * 1000000 + timer.it_value.tv_usec;
}

int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer) {
    int id;
    if (SYSCALL(timer_create, clock, event, &id) < 0) return -1;
    *timer = (timer_t)(intptr_t)id;
    return 0;
}

int timer_delete(timer_t timer) { return SYSCALL(timer_delete, timer); }
int timer_getoverrun(timer_t timer) { return SYSCALL(timer_getoverrun, timer); }
int timer_gettime(timer_t timer, struct itimerspec *value) { return SYSCALL(timer_gettime, timer, value); }
int timer_settime(timer_t timer, int flags, const struct itimerspec *value, struct itimerspec *old) {
    return SYSCALL(timer_settime, timer, flags, value, old);
}

int nanosleep(const struct timespec *duration, struct timespec *left) { return SYSCALL(nanosleep, duration, left); }
int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    return -RAW_SYSCALL(clock_nanosleep, clock, flags, time, left);
}
int usleep(useconds_t microseconds) {
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000L}, NULL);
}

unsigned sleep(unsigned seconds) {
    struct timespec left = {seconds, 0};
    return nanosleep(&left, &left) ? left.tv_sec : 0;
}
