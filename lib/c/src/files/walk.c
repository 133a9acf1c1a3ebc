/* ftw and nftw. Each directory is read whole before it is entered, so a walk holds few descriptors open. */
#include "../internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct walk {
    int (*visit)(const char *, const struct stat *, int, struct FTW *);
    int (*visit_simply)(const char *, const struct stat *, int);
    int flags;
    dev_t device;
    /* What paths are relative to, since with FTW_CHDIR the current directory moves. */
    int origin;
    /* A tree of the directories so far, so that symbolic links lead to none twice. */
    void *seen;
    char path[PATH_MAX];
};

struct identity {
    dev_t device;
    ino_t inode;
};

static int compare_identities(const void *a, const void *b) { return memcmp(a, b, sizeof(struct identity)); }

/* Gives 1 for a directory that is new, 0 for one that is not, and -1 without memory. */
static int note_directory(struct walk *walk, const struct stat *status) {
    struct identity *identity = malloc(sizeof *identity);
    if (!identity) return -1;
    *identity = (struct identity){status->st_dev, status->st_ino};
    struct identity **noted = tsearch(identity, &walk->seen, compare_identities);
    if (noted && *noted == identity) return 1;
    free(identity);
    return noted ? 0 : -1;
}

/* Enters the directory that the first `length` bytes of the path name. */
static int enter(struct walk *walk, size_t length) {
    char kept = walk->path[length];
    walk->path[length] = 0;
    int result = fchdir(walk->origin) < 0 || (length && chdir(walk->path) < 0) ? -1 : 0;
    walk->path[length] = kept;
    return result;
}

static int visit(struct walk *walk, const struct stat *status, int kind, struct FTW place) {
    if (walk->flags & FTW_CHDIR && enter(walk, kind == FTW_DP ? strlen(walk->path) : (size_t)place.base) < 0) return -1;
    if (walk->visit) return walk->visit(walk->path, status, kind, &place);
    return walk->visit_simply(walk->path, status, kind == FTW_SLN ? FTW_NS : kind);
}

static int classify(const struct walk *walk, struct stat *status) {
    if (fstatat(walk->origin, walk->path, status, walk->flags & FTW_PHYS ? AT_SYMLINK_NOFOLLOW : 0) < 0)
        return fstatat(walk->origin, walk->path, status, AT_SYMLINK_NOFOLLOW) == 0 ? FTW_SLN : FTW_NS;
    return S_ISDIR(status->st_mode) ? FTW_D : S_ISLNK(status->st_mode) ? FTW_SL : FTW_F;
}

static int is_child(const struct dirent *entry) { return strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."); }

/* Gives 0 in place of an answer by which the program only steers the walk. */
static int unless_action(const struct walk *walk, int result, int action) {
    return walk->flags & FTW_ACTIONRETVAL && result == action ? 0 : result;
}

static int walk_from(struct walk *walk, struct FTW place);

static int walk_directory(struct walk *walk, const struct stat *status, struct FTW place) {
    struct dirent **entries;
    int count = scandirat(walk->origin, walk->path, &entries, is_child, NULL);
    if (count < 0) return errno == EACCES ? visit(walk, status, FTW_DNR, place) : -1;
    int own_result = walk->flags & FTW_DEPTH ? 0 : visit(walk, status, FTW_D, place), result = 0;
    size_t length = strlen(walk->path), base = length + (walk->path[length - 1] != '/');
    for (int i = 0; i < count; free(entries[i++])) {
        if (own_result || result) continue;
        walk->path[base - 1] = '/';
        bool fits = strlcpy(walk->path + base, entries[i]->d_name, PATH_MAX - base) < PATH_MAX - base;
        result = fits ? walk_from(walk, (struct FTW){base, place.level + 1}) : fail(ENAMETOOLONG);
    }
    free(entries);
    walk->path[length] = 0;
    result = own_result ? own_result : unless_action(walk, result, FTW_SKIP_SIBLINGS);
    return !result && walk->flags & FTW_DEPTH ? visit(walk, status, FTW_DP, place) : result;
}

static int walk_from(struct walk *walk, struct FTW place) {
    struct stat status;
    int kind = classify(walk, &status);
    if (!place.level && kind == FTW_NS) return -1;
    if (!place.level) walk->device = status.st_dev;
    if (walk->flags & FTW_MOUNT && kind != FTW_NS && status.st_dev != walk->device) return 0;
    int is_new = kind == FTW_D && !(walk->flags & FTW_PHYS) ? note_directory(walk, &status) : 1;
    if (is_new <= 0) return is_new;
    return unless_action(walk, kind == FTW_D ? walk_directory(walk, &status, place) : visit(walk, &status, kind, place),
                         FTW_SKIP_SUBTREE);
}

static int start_walk(struct walk *walk, const char *path) {
    size_t length = strlcpy(walk->path, path, PATH_MAX);
    if (length >= PATH_MAX) return fail(ENAMETOOLONG);
    while (length > 1 && path[length - 1] == '/') walk->path[--length] = 0;
    while (length && path[length - 1] != '/') length--;
    walk->origin = walk->flags & FTW_CHDIR ? open(".", O_PATH | O_CLOEXEC) : AT_FDCWD;
    if (walk->origin == -1) return -1;
    int result = unless_action(walk, walk_from(walk, (struct FTW){length, 0}), FTW_SKIP_SIBLINGS);
    if (walk->flags & FTW_CHDIR) RAW_SYSCALL(fchdir, walk->origin), RAW_SYSCALL(close, walk->origin);
    tdestroy(walk->seen, free);
    return result;
}

int nftw(const char *path, int (*function)(const char *, const struct stat *, int, struct FTW *), int descriptors,
         int flags) {
    (void)descriptors;
    if (flags & ~(FTW_PHYS | FTW_MOUNT | FTW_CHDIR | FTW_DEPTH | FTW_ACTIONRETVAL)) return fail(EINVAL);
    return start_walk(&(struct walk){.visit = function, .flags = flags}, path);
}

int ftw(const char *path, int (*function)(const char *, const struct stat *, int), int descriptors) {
    (void)descriptors;
    return start_walk(&(struct walk){.visit_simply = function}, path);
}

#undef ftw64
#undef nftw64
ALIAS(ftw64, ftw);
ALIAS(nftw64, nftw);
