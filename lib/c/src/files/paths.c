/* Absolute paths and temporary files. */
#include "../internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Puts "/name" in front of `*path` for the entry of `parent` that is the directory `child`. */
static bool prepend_name(char **path, DIR *parent, const struct stat *child) {
    errno = ENOENT;
    for (struct dirent *entry; (entry = readdir(parent));) {
        /* d_ino would not do, since for a mount point it is that of the directory underneath. */
        struct stat status;
        if (*entry->d_name == '.' && !entry->d_name[1 + (entry->d_name[1] == '.')]) continue;
        if (fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0 || !is_same_file(&status, child))
            continue;
        char *longer = malloc(strlen(entry->d_name) + strlen(*path) + 2);
        if (!longer) return false;
        strcpy(stpcpy(stpcpy(longer, "/"), entry->d_name), *path);
        free(*path);
        return *path = longer;
    }
    return false;
}

/* The kernel gives no path longer than a page, so this one is found by climbing to the root. The caller frees it. */
COLD static char *climb_to_root(void) {
    char *path = strdup("");
    DIR *here = path ? opendir(".") : NULL;
    struct stat own, above;
    while (here && fstat(dirfd(here), &own) == 0) {
        DIR *parent = fdopendir(openat(dirfd(here), "..", O_RDONLY | O_CLOEXEC));
        closedir(here);
        if (!(here = parent) || fstat(dirfd(parent), &above) < 0) break;
        if (is_same_file(&own, &above)) return closedir(here), path;
        if (!prepend_name(&path, parent, &own)) break;
    }
    if (here) closedir(here);
    free(path);
    return NULL;
}

static char *copy_path(char *buffer, size_t size, const char *path) {
    size_t needed = strlen(path) + 1;
    if (size && size < needed) return fail_null(ERANGE);
    if (!buffer) buffer = malloc(size ? size : needed);
    return buffer ? strcpy(buffer, path) : NULL;
}

char *getcwd(char *buffer, size_t size) {
    if (buffer && !size) return fail_null(EINVAL);
    char path[PATH_MAX];
    long raw = RAW_SYSCALL(getcwd, path, sizeof path);
    if (raw >= 0) return *path == '/' ? copy_path(buffer, size, path) : fail_null(ENOENT);
    if (raw != -ENAMETOOLONG && raw != -ERANGE) return fail_null(-raw);
    char *long_path = climb_to_root(), *result = long_path ? copy_path(buffer, size, long_path) : NULL;
    free(long_path);
    return result;
}

/* It keeps the symbolic links by which the shell came here. */
char *get_current_dir_name(void) {
    const char *path = getenv("PWD");
    struct stat named, here;
    bool is_true = path && stat(path, &named) == 0 && stat(".", &here) == 0 && is_same_file(&named, &here);
    return is_true ? strdup(path) : getcwd(NULL, 0);
}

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

char *canonicalize_file_name(const char *path) { return realpath(path, NULL); }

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

int mkostemps(char *pattern, int suffix_length, int flags) {
    return create_unique(pattern, suffix_length, create_file, flags);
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

char *tmpnam_r(char *name) { return name ? tmpnam(name) : NULL; }

char *tempnam(const char *directory, const char *prefix) {
    const char *choices[] = {secure_getenv("TMPDIR"), directory, P_tmpdir};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct stat status;
        char *name;
        if (!choices[i] || stat(choices[i], &status) < 0 || !S_ISDIR(status.st_mode)) continue;
        if (asprintf(&name, "%s/%.5sXXXXXX", choices[i], prefix && *prefix ? prefix : "file") < 0) return NULL;
        return *mktemp(name) ? name : (free(name), NULL);
    }
    return fail_null(ENOENT);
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

ALIAS(mkstemp64, mkstemp);
ALIAS(mkostemp64, mkostemp);
ALIAS(mkstemps64, mkstemps);
ALIAS(mkostemps64, mkostemps);
ALIAS(tmpfile64, tmpfile);

char *getwd(char *path) { return getcwd(path, PATH_MAX); }
