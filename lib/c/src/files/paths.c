/* Absolute paths and temporary files. */
#include "../internal.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

char *getcwd(char *buffer, size_t size) {
    if (buffer && !size) return fail_null(EINVAL);
    char path[PATH_MAX];
    long needed = SYSCALL(getcwd, path, sizeof path);
    if (needed < 0) return NULL;
    if (*path != '/') return fail_null(ENOENT);
    if (size && size < (size_t)needed) return fail_null(ERANGE);
    if (!buffer) buffer = malloc(size ? size : (size_t)needed);
    return buffer ? strcpy(buffer, path) : NULL;
}

char *get_current_dir_name(void) { return getcwd(NULL, 0); }

/* The part of a path that has been resolved, without a final slash, and the part that has not. */
struct resolution {
    char done[PATH_MAX], pending[PATH_MAX];
    size_t length;
    const char *next;
    int links_followed;
};

static void leave_last_name(struct resolution *path) {
    while (path->length && path->done[--path->length] != '/') continue;
}

/* Adds a name to the resolved part or, if it is a link, puts its target at the front of what is pending. */
static int enter(struct resolution *path, const char *name, size_t length) {
    enum { MOST_LINKS = 40 };
    if (path->length + 1 + length >= PATH_MAX) return fail(ENAMETOOLONG);
    path->done[path->length] = '/';
    *(char *)mempcpy(path->done + path->length + 1, name, length) = 0;
    struct stat status;
    if (lstat(path->done, &status) < 0) return -1;
    if (!S_ISLNK(status.st_mode)) {
        path->length += 1 + length;
        return *path->next && !S_ISDIR(status.st_mode) ? fail(ENOTDIR) : 0;
    }
    if (++path->links_followed > MOST_LINKS) return fail(ELOOP);
    char target[PATH_MAX];
    ssize_t target_length = readlink(path->done, target, sizeof target);
    if (target_length < 0) return -1;
    if (target_length + strlen(path->next) >= PATH_MAX) return fail(ENAMETOOLONG);
    strcpy(target + target_length, path->next);
    path->next = strcpy(path->pending, target);
    if (*target == '/') path->length = 0;
    return 0;
}

char *realpath(const char *given, char *result) {
    if (!given || !*given) return fail_null(given ? ENOENT : EINVAL);
    struct resolution path;
    if (*given != '/' && !getcwd(path.done, PATH_MAX)) return NULL;
    path.length = *given != '/' && path.done[1] ? strlen(path.done) : 0;
    path.links_followed = 0;
    for (path.next = given; *(path.next += strspn(path.next, "/"));) {
        const char *name = path.next;
        size_t length = strcspn(name, "/");
        path.next += length;
        if (length == 2 && name[0] == '.' && name[1] == '.')
            leave_last_name(&path);
        else if ((length != 1 || *name != '.') && enter(&path, name, length) < 0)
            return NULL;
    }
    strcpy(path.done + path.length, path.length ? "" : "/");
    return result ? strcpy(result, path.done) : strdup(path.done);
}

/* Replaces the six Xs before the suffix with random letters until `create` finds the name free. */
static int create_unique(char *pattern, int suffix_length, int (*create)(const char *, int), int flags) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    long at = (long)strlen(pattern) - suffix_length - 6;
    if (suffix_length < 0 || at < 0 || memcmp(pattern + at, "XXXXXX", 6) != 0) return fail(EINVAL);
    for (int attempt = 0; attempt < TMP_MAX; attempt++) {
        uint64_t bits;
        arc4random_buf(&bits, sizeof bits);
        for (int i = 0; i < 6; i++, bits /= sizeof letters - 1) pattern[at + i] = letters[bits % (sizeof letters - 1)];
        int result = create(pattern, flags);
        if (result >= 0 || errno != EEXIST) return result;
    }
    return -1;
}

static int create_file(const char *path, int flags) {
    return open(path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
}
static int create_directory(const char *path, int mode) { return mkdir(path, mode); }
static int create_nothing(const char *path, int mode) {
    return access(path, mode) == 0 ? fail(EEXIST) : errno == ENOENT ? 0 : -1;
}

int mkostemp(char *pattern, int flags) { return create_unique(pattern, 0, create_file, flags); }
int mkstemps(char *pattern, int suffix_length) { return create_unique(pattern, suffix_length, create_file, 0); }
int mkstemp(char *pattern) { return mkostemp(pattern, 0); }
char *mkdtemp(char *pattern) { return create_unique(pattern, 0, create_directory, 0700) < 0 ? NULL : pattern; }

char *mktemp(char *pattern) {
    if (create_unique(pattern, 0, create_nothing, F_OK) < 0) *pattern = 0;
    return pattern;
}

char *tmpnam(char *name) {
    static char own_name[L_tmpnam];
    name = mktemp(strcpy(name ? name : own_name, P_tmpdir "/fileXXXXXX"));
    return *name ? name : NULL;
}

FILE *tmpfile(void) {
    char path[] = P_tmpdir "/fileXXXXXX";
    int descriptor = mkstemp(path);
    if (descriptor < 0) return NULL;
    unlink(path);
    FILE *stream = fdopen(descriptor, "w+");
    if (!stream) close(descriptor);
    return stream;
}
