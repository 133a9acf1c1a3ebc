/* The records of who is logged in. A struct utmpx is a struct utmp by another name. */
#include "../internal.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utmp.h>
#include <utmpx.h>

static char *chosen_path;
static int file = -1;
static off_t position;
/* The last one read, which lies just before `position`. */
static struct utmp record;

void setutent(void) { position = 0; }

void endutent(void) {
    if (file >= 0) close(file);
    file = -1;
    position = 0;
}

int utmpname(const char *path) {
    char *copy = strdup(path);
    if (!copy) return -1;
    endutent();
    free(chosen_path);
    chosen_path = copy;
    return 0;
}

static bool is_open(void) {
    const char *path = chosen_path ? chosen_path : _PATH_UTMP;
    if (file < 0) file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) file = open(path, O_RDONLY | O_CLOEXEC);
    return file >= 0;
}

struct utmp *getutent(void) {
    if (!is_open() || pread(file, &record, sizeof record, position) != sizeof record) return NULL;
    position += sizeof record;
    return &record;
}

static bool is_process(const struct utmp *entry) {
    return entry->ut_type >= INIT_PROCESS && entry->ut_type <= DEAD_PROCESS;
}

static bool has_id_of(const struct utmp *wanted) {
    if (!is_process(wanted)) return record.ut_type == wanted->ut_type;
    if (!*wanted->ut_id || !*record.ut_id)
        return is_process(&record) && strncmp(record.ut_line, wanted->ut_line, sizeof record.ut_line) == 0;
    return is_process(&record) && strncmp(record.ut_id, wanted->ut_id, sizeof record.ut_id) == 0;
}

static bool has_line_of(const struct utmp *wanted) {
    return (record.ut_type == LOGIN_PROCESS || record.ut_type == USER_PROCESS) &&
           strncmp(record.ut_line, wanted->ut_line, sizeof record.ut_line) == 0;
}

/* `wanted` is a copy, since the program may have passed `record` itself. */
static struct utmp *search(bool (*matches)(const struct utmp *), struct utmp wanted) {
    while (getutent())
        if (matches(&wanted)) return &record;
    return fail_null(ESRCH);
}

struct utmp *getutid(const struct utmp *wanted) {
    return search(has_id_of, *wanted);
}
struct utmp *getutline(const struct utmp *wanted) {
    return search(has_line_of, *wanted);
}

struct utmp *pututline(const struct utmp *given) {
    struct utmp entry = *given;
    if (!is_open() || lockf(file, F_LOCK, 0) < 0) return NULL;
    if (position) position -= sizeof record;
    if (getutid(&entry)) position -= sizeof record;
    bool is_written = pwrite(file, &entry, sizeof entry, position) == sizeof entry;
    lockf(file, F_ULOCK, 0);
    if (!is_written) return NULL;
    position += sizeof record;
    record = entry;
    return &record;
}

void updwtmp(const char *path, const struct utmp *entry) {
    int log = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log >= 0) write(log, entry, sizeof *entry), close(log);
}

/* An entry with no user records that a session has ended. */
static struct utmp session_entry(const char *line, const char *user, const char *host) {
    struct utmp entry = {
        .ut_type = *user ? USER_PROCESS : DEAD_PROCESS, .ut_pid = getpid(), .ut_tv.tv_sec = time(NULL)};
    strncpy(entry.ut_line, line, sizeof entry.ut_line);
    strncpy(entry.ut_user, user, sizeof entry.ut_user);
    strncpy(entry.ut_host, host, sizeof entry.ut_host);
    return entry;
}

void logwtmp(const char *line, const char *user, const char *host) {
    updwtmp(_PATH_WTMP, (struct utmp[]){session_entry(line, user, host)});
}

int logout(const char *line) {
    struct utmp ended = session_entry(line, "", "");
    setutent();
    bool is_found = getutline(&ended);
    memcpy(ended.ut_id, record.ut_id, sizeof ended.ut_id);
    ended.ut_pid = record.ut_pid;
    bool is_written = is_found && pututline(&ended);
    endutent();
    return is_written;
}

ALIAS(setutxent, setutent);
ALIAS(endutxent, endutent);
ALIAS(utmpxname, utmpname);
static struct utmpx twin;

static struct utmp from_twin(const struct utmpx *entry) {
    return *(struct utmp *)memcpy(&(struct utmp){0}, entry, sizeof *entry);
}
static struct utmpx *to_twin(const struct utmp *entry) { return entry ? memcpy(&twin, entry, sizeof twin) : NULL; }

struct utmpx *getutxent(void) {
    return to_twin(getutent());
}
struct utmpx *getutxid(const struct utmpx *wanted) {
    return to_twin(search(has_id_of, from_twin(wanted)));
}
struct utmpx *getutxline(const struct utmpx *wanted) {
    return to_twin(search(has_line_of, from_twin(wanted)));
}
struct utmpx *pututxline(const struct utmpx *entry) {
    return to_twin(pututline((struct utmp[]){from_twin(entry)}));
}
void updwtmpx(const char *path, const struct utmpx *entry) { updwtmp(path, (struct utmp[]){from_twin(entry)}); }
