/* Users and groups, from /etc/passwd, /etc/group and /etc/shadow. */
#include "../internal.h"
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <shadow.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file of lines that start "name:password:id:". */
struct database {
    const char *path;
    /* Splits a line in place. A group's list of members goes in the room after it. */
    void (*parse)(char *line, void *entry);
    /* For getpwent and getgrent. */
    FILE *listing;
    /* What the functions without _r point into. */
    char *storage;
};

static char *field(char **rest) { return *rest ? strsep(rest, ":") : ""; }

static void parse_user(char *line, void *entry) {
    struct passwd *user = entry;
    user->pw_name = field(&line);
    user->pw_passwd = field(&line);
    user->pw_uid = atol(field(&line));
    user->pw_gid = atol(field(&line));
    user->pw_gecos = field(&line);
    user->pw_dir = field(&line);
    user->pw_shell = field(&line);
}

static void parse_group(char *line, void *entry) {
    struct group *group = entry;
    char **member = group->gr_mem = (char **)round_up((uintptr_t)line + strlen(line) + 1, sizeof(char *));
    group->gr_name = field(&line);
    group->gr_passwd = field(&line);
    group->gr_gid = atol(field(&line));
    for (char *names = field(&line), *rest; (*member++ = strtok_r(names, ",", &rest));) names = NULL;
}

/* An empty field is -1. */
static long optional_number(char **rest) {
    const char *text = field(rest);
    return *text ? atol(text) : -1;
}

static void parse_secret(char *line, void *entry) {
    struct spwd *secret = entry;
    secret->sp_namp = field(&line);
    secret->sp_pwdp = field(&line);
    long *days[] = {&secret->sp_lstchg, &secret->sp_min,   &secret->sp_max,
                    &secret->sp_warn,   &secret->sp_inact, &secret->sp_expire};
    for (size_t i = 0; i < COUNT_OF(days); i++) *days[i] = optional_number(&line);
    secret->sp_flag = optional_number(&line);
}

static struct database secrets = {.path = _PATH_SHADOW, .parse = parse_secret};
static struct database users = {.path = "/etc/passwd", .parse = parse_user};
static struct database groups = {.path = "/etc/group", .parse = parse_group};

static size_t room_for(const char *line) {
    size_t size = strlen(line) + 1 + 3 * sizeof(char *);
    for (; *line; line++) size += *line == ',' ? sizeof(char *) : 0;
    return size;
}

enum { ANY_ID = -1 };

static bool matches(const char *line, const char *name, long id) {
    const char *after_name = strchr(line, ':'), *after_password = after_name ? strchr(after_name + 1, ':') : NULL;
    if (!after_password || *line == '#') return false;
    if (name) return strlen(name) == (size_t)(after_name - line) && memcmp(line, name, after_name - line) == 0;
    return id == ANY_ID || atol(after_password + 1) == id;
}

/* The next line that has the name or, without one, the id. The caller frees it. */
static char *next_line(FILE *file, const char *name, long id) {
    char *line = NULL;
    for (size_t capacity; file && getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\n")] = 0;
        if (matches(line, name, id)) return line;
    }
    free(line);
    return NULL;
}

static char *find_line(struct database *database, const char *name, long id) {
    FILE *file = fopen(database->path, "re");
    char *line = next_line(file, name, id);
    if (file) fclose(file);
    return line;
}

static char *list_line(struct database *database) {
    if (!database->listing) database->listing = fopen(database->path, "re");
    return next_line(database->listing, NULL, ANY_ID);
}

static void end_listing(struct database *database) {
    if (database->listing) fclose(database->listing);
    database->listing = NULL;
}

static void *keep(struct database *database, char *line, void *entry) {
    char *storage = line ? realloc(database->storage, room_for(line)) : NULL;
    if (storage) database->parse(strcpy(database->storage = storage, line), entry);
    free(line);
    return storage ? entry : NULL;
}

static int copy_out(struct database *database, char *line, void *entry, char *buffer, size_t size, void *result) {
    int error = line && room_for(line) > size ? ERANGE : 0;
    if (line && !error)
        database->parse(strcpy(buffer, line), entry);
    else
        entry = NULL;
    memcpy(result, &entry, sizeof entry);
    free(line);
    return error;
}

static struct passwd last_user;
static struct group last_group;

struct passwd *getpwnam(const char *name) {
    return keep(&users, find_line(&users, name, 0), &last_user);
}
struct passwd *getpwuid(uid_t id) {
    return keep(&users, find_line(&users, NULL, id), &last_user);
}
struct passwd *getpwent(void) {
    return keep(&users, list_line(&users), &last_user);
}
struct group *getgrnam(const char *name) {
    return keep(&groups, find_line(&groups, name, 0), &last_group);
}
struct group *getgrgid(gid_t id) {
    return keep(&groups, find_line(&groups, NULL, id), &last_group);
}
struct group *getgrent(void) {
    return keep(&groups, list_line(&groups), &last_group);
}
void setpwent(void) { end_listing(&users); }
void endpwent(void) { end_listing(&users); }
void setgrent(void) { end_listing(&groups); }
void endgrent(void) { end_listing(&groups); }

int getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size, struct passwd **result) {
    return copy_out(&users, find_line(&users, name, 0), user, buffer, size, result);
}

int getpwuid_r(uid_t id, struct passwd *user, char *buffer, size_t size, struct passwd **result) {
    return copy_out(&users, find_line(&users, NULL, id), user, buffer, size, result);
}

int getgrnam_r(const char *name, struct group *group, char *buffer, size_t size, struct group **result) {
    return copy_out(&groups, find_line(&groups, name, 0), group, buffer, size, result);
}

int getgrgid_r(gid_t id, struct group *group, char *buffer, size_t size, struct group **result) {
    return copy_out(&groups, find_line(&groups, NULL, id), group, buffer, size, result);
}

struct passwd *fgetpwent(FILE *file) {
    return keep(&users, next_line(file, NULL, ANY_ID), &last_user);
}
struct group *fgetgrent(FILE *file) {
    return keep(&groups, next_line(file, NULL, ANY_ID), &last_group);
}

/* An entry that does not fit is given again next time. */
static int copy_next(struct database *database, void *entry, char *buffer, size_t size, void *result) {
    long position = database->listing ? ftell(database->listing) : 0;
    char *line = list_line(database);
    bool has_ended = !line;
    int error = copy_out(database, line, entry, buffer, size, result);
    if (error) fseek(database->listing, position, SEEK_SET);
    return has_ended ? ENOENT : error;
}

int getpwent_r(struct passwd *user, char *buffer, size_t size, struct passwd **result) {
    return copy_next(&users, user, buffer, size, result);
}
int getgrent_r(struct group *group, char *buffer, size_t size, struct group **result) {
    return copy_next(&groups, group, buffer, size, result);
}

/* Writes some fields with a colon after each, unless one of them would break the line. */
static int put_fields(FILE *file, size_t count, char *const *fields) {
    for (size_t i = 0; i < count; i++)
        if (fields[i] && strpbrk(fields[i], ":\n")) return fail(EINVAL);
    for (size_t i = 0; i < count; i++) fprintf(file, "%s:", fields[i] ? fields[i] : "");
    return 0;
}

int putpwent(const struct passwd *user, FILE *file) {
    char *texts[] = {user->pw_name, user->pw_passwd, user->pw_gecos, user->pw_dir, user->pw_shell};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!texts[i]) texts[i] = "";
        if (strpbrk(texts[i], ":\n")) return fail(EINVAL);
    }
    return fprintf(file, "%s:%s:%u:%u:%s:%s:%s\n", texts[0], texts[1], user->pw_uid, user->pw_gid, texts[2], texts[3],
                   texts[4]) < 0
               ? -1
               : 0;
}

int putgrent(const struct group *group, FILE *file) {
    if (put_fields(file, 2, (char *[]){group->gr_name, group->gr_passwd}) < 0) return -1;
    fprintf(file, "%u:", group->gr_gid);
    for (size_t i = 0; group->gr_mem && group->gr_mem[i]; i++) fprintf(file, i ? ",%s" : "%s", group->gr_mem[i]);
    return putc('\n', file) == EOF ? -1 : 0;
}

static bool is_member(char *line, const char *user, gid_t *id) {
    field(&line), field(&line);
    *id = atol(field(&line));
    for (char *names = field(&line); names;)
        if (strcmp(strsep(&names, ","), user) == 0) return true;
    return false;
}

int getgrouplist(const char *user, gid_t first, gid_t *ids, int *room) {
    int count = 1;
    if (*room > 0) ids[0] = first;
    FILE *file = fopen(groups.path, "re");
    for (char *line; (line = next_line(file, NULL, ANY_ID)); free(line)) {
        gid_t id;
        if (is_member(line, user, &id) && id != first && count++ < *room) ids[count - 1] = id;
    }
    if (file) fclose(file);
    bool fits = count <= *room;
    *room = count;
    return fits ? count : -1;
}

int initgroups(const char *user, gid_t first) {
    int count = NGROUPS_MAX;
    gid_t *ids = malloc(count * sizeof *ids);
    if (!ids) return -1;
    getgrouplist(user, first, ids, &count);
    int result = setgroups(MIN(count, NGROUPS_MAX), ids);
    free(ids);
    return result;
}

static struct spwd last_secret;

struct spwd *getspnam(const char *name) {
    return keep(&secrets, find_line(&secrets, name, 0), &last_secret);
}
struct spwd *getspent(void) {
    return keep(&secrets, list_line(&secrets), &last_secret);
}
struct spwd *fgetspent(FILE *file) {
    return keep(&secrets, next_line(file, NULL, ANY_ID), &last_secret);
}
struct spwd *sgetspent(const char *line) {
    return keep(&secrets, strndup(line, strcspn(line, "\n")), &last_secret);
}
void setspent(void) { end_listing(&secrets); }
void endspent(void) { end_listing(&secrets); }

int getspnam_r(const char *name, struct spwd *secret, char *buffer, size_t size, struct spwd **result) {
    return copy_out(&secrets, find_line(&secrets, name, 0), secret, buffer, size, result);
}

int putspent(const struct spwd *secret, FILE *file) {
    if (put_fields(file, 2, (char *[]){secret->sp_namp, secret->sp_pwdp}) < 0) return -1;
    long numbers[] = {secret->sp_lstchg, secret->sp_min,    secret->sp_max, secret->sp_warn,
                      secret->sp_inact,  secret->sp_expire, secret->sp_flag};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i] != -1) fprintf(file, "%ld", numbers[i]);
        if (putc(i + 1 < COUNT_OF(numbers) ? ':' : '\n', file) == EOF) return -1;
    }
    return 0;
}

/* The lock that programs take before they change the account files. */
static int lock_file = -1;

int lckpwdf(void) {
    enum { MOST_SECONDS = 15 };
    if (lock_file >= 0 || (lock_file = open("/etc/.pwd.lock", O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) < 0) return -1;
    for (int seconds = 0; seconds < MOST_SECONDS; seconds++, sleep(1))
        if (lockf(lock_file, F_TLOCK, 0) == 0) return 0;
    return ulckpwdf(), -1;
}

int ulckpwdf(void) {
    int file = lock_file;
    lock_file = -1;
    return close(file);
}

static struct database shells = {.path = _PATH_SHELLS};

void setusershell(void) { end_listing(&shells); }
void endusershell(void) { end_listing(&shells); }

char *getusershell(void) {
    static size_t capacity;
    static char defaults[] = "/bin/sh\n/bin/csh\n";
    if (!shells.listing && !(shells.listing = fopen(shells.path, "re")))
        shells.listing = fmemopen(defaults, sizeof defaults - 1, "r");
    while (shells.listing && getline(&shells.storage, &capacity, shells.listing) > 0) {
        char *path = shells.storage + strspn(shells.storage, " \t");
        path[strcspn(path, " \t\n#")] = 0;
        if (*path == '/') return path;
    }
    return NULL;
}

char *cuserid(char *name) {
    static char own_name[L_cuserid];
    struct passwd user, *found;
    char room[1024];
    getpwuid_r(geteuid(), &user, room, sizeof room, &found);
    if (found || name) strlcpy(name = name ? name : own_name, found ? user.pw_name : "", L_cuserid);
    return name;
}

char *getlogin(void) { return getenv("LOGNAME"); }

int getlogin_r(char *name, size_t size) {
    return !getlogin() ? ENXIO : strlcpy(name, getlogin(), size) < size ? 0 : ERANGE;
}
