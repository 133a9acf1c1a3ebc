/* Users and groups, from /etc/passwd and /etc/group. */
#include "../internal.h"
#include <grp.h>
#include <pwd.h>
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

struct passwd *getpwnam(const char *name) { return keep(&users, find_line(&users, name, 0), &last_user); }
struct passwd *getpwuid(uid_t id) { return keep(&users, find_line(&users, NULL, id), &last_user); }
struct passwd *getpwent(void) { return keep(&users, list_line(&users), &last_user); }
struct group *getgrnam(const char *name) { return keep(&groups, find_line(&groups, name, 0), &last_group); }
struct group *getgrgid(gid_t id) { return keep(&groups, find_line(&groups, NULL, id), &last_group); }
struct group *getgrent(void) { return keep(&groups, list_line(&groups), &last_group); }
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

char *getlogin(void) { return getenv("LOGNAME"); }

int getlogin_r(char *name, size_t size) {
    return !getlogin() ? ENXIO : strlcpy(name, getlogin(), size) < size ? 0 : ERANGE;
}
