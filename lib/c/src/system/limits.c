/* The limits and options that a program can ask about at run time. */
#include "../internal.h"
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/sysinfo.h>
#include <ulimit.h>
#include <unistd.h>

enum { UNLIMITED = -1, UNSUPPORTED = -1 };

static long soft_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) < 0 ? UNLIMITED : (long)limit.rlim_cur;
}

long get_phys_pages(void) {
    struct sysinfo information;
    return sysinfo(&information) < 0 ? -1 : (long)(information.totalram * information.mem_unit / PAGE_SIZE);
}

long get_avphys_pages(void) {
    struct sysinfo information;
    return sysinfo(&information) < 0 ? -1 : (long)(information.freeram * information.mem_unit / PAGE_SIZE);
}

int getpagesize(void) { return PAGE_SIZE; }
ALIAS(__getpagesize, getpagesize);
int getdtablesize(void) { return soft_limit(RLIMIT_NOFILE); }

/* clang-format off */
#define SAME(name) [_SC_##name] = name
#define HAS(name) [_SC_##name] = _POSIX_VERSION
/* A name that is not here has no limit, or is an option that the library lacks. */
static const int fixed_answers[] = {
    SAME(NGROUPS_MAX), SAME(LINE_MAX), SAME(IOV_MAX), SAME(LOGIN_NAME_MAX), SAME(TTY_NAME_MAX), SAME(HOST_NAME_MAX),
    SAME(RE_DUP_MAX), SAME(SEM_VALUE_MAX), SAME(DELAYTIMER_MAX), SAME(MQ_PRIO_MAX), SAME(BC_BASE_MAX), SAME(BC_DIM_MAX),
    SAME(BC_SCALE_MAX), SAME(BC_STRING_MAX), SAME(COLL_WEIGHTS_MAX), SAME(EXPR_NEST_MAX), SAME(CHARCLASS_NAME_MAX),
    SAME(NZERO), SAME(NL_ARGMAX), SAME(NL_LANGMAX), SAME(NL_MSGMAX), SAME(NL_SETMAX), SAME(NL_TEXTMAX), SAME(MB_LEN_MAX),
    SAME(CHAR_BIT), SAME(CHAR_MAX), SAME(CHAR_MIN), SAME(SCHAR_MAX), SAME(SCHAR_MIN), SAME(UCHAR_MAX), SAME(SHRT_MAX),
    SAME(SHRT_MIN), SAME(USHRT_MAX), SAME(INT_MAX), SAME(INT_MIN), SAME(LONG_BIT), SAME(WORD_BIT),
    [_SC_CLK_TCK] = 100, [_SC_PAGESIZE] = PAGE_SIZE, [_SC_STREAM_MAX] = FOPEN_MAX, [_SC_RTSIG_MAX] = 32,
    [_SC_ATEXIT_MAX] = INT_MAX, [_SC_GETGR_R_SIZE_MAX] = 1024, [_SC_GETPW_R_SIZE_MAX] = 1024,
    [_SC_AIO_PRIO_DELTA_MAX] = 20, [_SC_THREAD_KEYS_MAX] = PTHREAD_KEYS_MAX, [_SC_THREAD_STACK_MIN] = PTHREAD_STACK_MIN,
    [_SC_THREAD_DESTRUCTOR_ITERATIONS] = PTHREAD_DESTRUCTOR_ITERATIONS, [_SC_XOPEN_VERSION] = _XOPEN_VERSION,
    [_SC_LEVEL1_DCACHE_LINESIZE] = 64, [_SC_LEVEL1_ICACHE_LINESIZE] = 64, [_SC_LEVEL2_CACHE_LINESIZE] = 64,
    [_SC_LEVEL3_CACHE_LINESIZE] = 64, [_SC_JOB_CONTROL] = 1, [_SC_SAVED_IDS] = 1, [_SC_REGEXP] = 1, [_SC_SHELL] = 1,
    [_SC_XOPEN_UNIX] = 1, [_SC_XOPEN_SHM] = 1, [_SC_XOPEN_ENH_I18N] = 1, [_SC_V6_LP64_OFF64] = 1, [_SC_V7_LP64_OFF64] = 1,
    HAS(VERSION), HAS(2_VERSION), HAS(2_C_BIND), HAS(REALTIME_SIGNALS), HAS(PRIORITY_SCHEDULING), HAS(TIMERS),
    HAS(ASYNCHRONOUS_IO), HAS(SYNCHRONIZED_IO), HAS(FSYNC), HAS(MAPPED_FILES), HAS(MEMLOCK), HAS(MEMLOCK_RANGE),
    HAS(MEMORY_PROTECTION), HAS(MESSAGE_PASSING), HAS(SEMAPHORES), HAS(SHARED_MEMORY_OBJECTS), HAS(THREADS),
    HAS(THREAD_SAFE_FUNCTIONS), HAS(THREAD_ATTR_STACKADDR), HAS(THREAD_ATTR_STACKSIZE), HAS(THREAD_PRIORITY_SCHEDULING),
    HAS(THREAD_PRIO_INHERIT), HAS(THREAD_PROCESS_SHARED), HAS(ADVISORY_INFO), HAS(BARRIERS), HAS(CLOCK_SELECTION),
    HAS(CPUTIME), HAS(THREAD_CPUTIME), HAS(MONOTONIC_CLOCK), HAS(READER_WRITER_LOCKS), HAS(SPIN_LOCKS), HAS(SPAWN),
    HAS(TIMEOUTS), HAS(IPV6), HAS(RAW_SOCKETS),
};
/* clang-format on */

long sysconf(int name) {
    switch (name) {
    case _SC_ARG_MAX: return MAX(MIN((unsigned long)soft_limit(RLIMIT_STACK) / 4, 6 << 20), 128 << 10);
    case _SC_CHILD_MAX: return soft_limit(RLIMIT_NPROC);
    case _SC_OPEN_MAX: return soft_limit(RLIMIT_NOFILE);
    case _SC_SIGQUEUE_MAX: return soft_limit(RLIMIT_SIGPENDING);
    case _SC_NPROCESSORS_CONF: return get_nprocs_conf();
    case _SC_NPROCESSORS_ONLN: return get_nprocs();
    case _SC_PHYS_PAGES: return get_phys_pages();
    case _SC_AVPHYS_PAGES: return get_avphys_pages();
    case _SC_MINSIGSTKSZ: return MAX(getauxval(AT_MINSIGSTKSZ), 4096);
    case _SC_SIGSTKSZ: return 4 * sysconf(_SC_MINSIGSTKSZ);
    case _SC_UINT_MAX: return UINT_MAX;
    }
    if (name < 0 || name > _SC_SIGSTKSZ) return fail(EINVAL);
    if (name < (int)COUNT_OF(fixed_answers) && fixed_answers[name]) return fixed_answers[name];
    /* Zero stands for a cache that is not known. */
    return name >= _SC_LEVEL1_ICACHE_SIZE && name <= _SC_LEVEL4_CACHE_LINESIZE ? 0 : UNLIMITED;
}

/* What glibc's headers make of the limits that are not constant. */
ALIAS(__sysconf, sysconf);

static long path_limit(int name, const struct statfs *system) {
    enum { EXT_MAGIC = 0xef53 };
    switch (name) {
    case _PC_LINK_MAX: return system->f_type == EXT_MAGIC ? 65000 : 127;
    case _PC_MAX_CANON: return MAX_CANON;
    case _PC_MAX_INPUT: return MAX_INPUT;
    case _PC_NAME_MAX: return system->f_namelen;
    case _PC_PATH_MAX: return PATH_MAX;
    case _PC_PIPE_BUF: return PIPE_BUF;
    case _PC_VDISABLE: return _POSIX_VDISABLE;
    case _PC_FILESIZEBITS: return 64;
    case _PC_REC_MIN_XFER_SIZE:
    case _PC_REC_XFER_ALIGN:
    case _PC_ALLOC_SIZE_MIN: return system->f_bsize;
    case _PC_CHOWN_RESTRICTED:
    case _PC_NO_TRUNC:
    case _PC_2_SYMLINKS: return 1;
    default: return name >= 0 && name <= _PC_2_SYMLINKS ? UNSUPPORTED : fail(EINVAL);
    }
}

long pathconf(const char *path, int name) {
    struct statfs system;
    return statfs(path, &system) < 0 ? -1 : path_limit(name, &system);
}

long fpathconf(int file, int name) {
    struct statfs system;
    return fstatfs(file, &system) < 0 ? -1 : path_limit(name, &system);
}

size_t confstr(int name, char *to, size_t size) {
    const char *value = "";
    if (name == _CS_PATH)
        value = "/bin:/usr/bin";
    else if (name == _CS_POSIX_V6_WIDTH_RESTRICTED_ENVS || name == _CS_POSIX_V7_WIDTH_RESTRICTED_ENVS)
        value = name == _CS_POSIX_V6_WIDTH_RESTRICTED_ENVS ? "POSIX_V6_LP64_OFF64" : "POSIX_V7_LP64_OFF64";
    else if (name < _CS_POSIX_V6_ILP32_OFF32_CFLAGS || name > _CS_V7_ENV)
        return errno = EINVAL, 0;
    return strlcpy(to, value, to ? size : 0) + 1;
}

long ulimit(int command, ...) {
    enum { BLOCK_SIZE = 512 };
    if (command != UL_GETFSIZE && command != UL_SETFSIZE) return fail(EINVAL);
    if (command == UL_SETFSIZE) {
        va_list arguments;
        va_start(arguments, command);
        rlim_t blocks = va_arg(arguments, long),
               limit = blocks > RLIM_INFINITY / BLOCK_SIZE ? RLIM_INFINITY : blocks * BLOCK_SIZE;
        va_end(arguments);
        if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}) < 0) return -1;
    }
    long limit = soft_limit(RLIMIT_FSIZE);
    return limit == UNLIMITED ? LONG_MAX : limit / BLOCK_SIZE;
}
