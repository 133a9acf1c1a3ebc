/* Reading directories, and walking trees of them. */
#include "../internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct __klc_directory {
    int descriptor;
    size_t next, end;
    off_t position;
    /* The kernel's records are struct dirent, cut short after the name. */
    _Alignas(struct dirent) char records[32 << 10];
    /* For a program that copies the last record whole. */
    struct dirent slack;
};

static DIR *wrap(int descriptor) {
    DIR *directory = malloc(sizeof *directory);
    if (!directory) return NULL;
    directory->descriptor = descriptor;
    directory->next = directory->end = directory->position = 0;
    return directory;
}

DIR *fdopendir(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) < 0) return NULL;
    return S_ISDIR(status.st_mode) ? wrap(descriptor) : fail_null(ENOTDIR);
}

DIR *opendir(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = descriptor < 0 ? NULL : wrap(descriptor);
    if (!directory && descriptor >= 0) close(descriptor);
    return directory;
}

int closedir(DIR *directory) {
    if (!directory) return fail(EINVAL);
    int descriptor = directory->descriptor;
    free(directory);
    return close(descriptor);
}

struct dirent *readdir(DIR *directory) {
    if (directory->next == directory->end) {
        long size = RAW_SYSCALL(getdents64, directory->descriptor, directory->records, sizeof directory->records);
        /* A directory that has been removed has merely ended. */
        if (size <= 0) return size && size != -ENOENT ? fail_null(-size) : NULL;
        directory->next = 0;
        directory->end = size;
    }
    struct dirent *entry = (struct dirent *)(directory->records + directory->next);
    directory->next += entry->d_reclen;
    directory->position = entry->d_off;
    return entry;
}

int readdir_r(DIR *directory, struct dirent *entry, struct dirent **result) {
    int saved = errno;
    errno = 0;
    struct dirent *found = readdir(directory);
    *result = found ? memcpy(entry, found, found->d_reclen) : NULL;
    int error = errno;
    errno = saved;
    return error;
}

void seekdir(DIR *directory, long position) {
    directory->position = lseek(directory->descriptor, position, SEEK_SET);
    directory->next = directory->end = 0;
}

void rewinddir(DIR *directory) { seekdir(directory, 0); }
long telldir(DIR *directory) { return directory->position; }
int dirfd(DIR *directory) { return directory->descriptor; }

int alphasort(const struct dirent **a, const struct dirent **b) { return strcoll((*a)->d_name, (*b)->d_name); }
int versionsort(const struct dirent **a, const struct dirent **b) { return strverscmp((*a)->d_name, (*b)->d_name); }

static void free_entries(struct dirent **entries, int count) {
    while (count) free(entries[--count]);
    free(entries);
}

static bool append_entry(struct dirent ***entries, int count, const struct dirent *entry) {
    /* The array doubles each time its count reaches a power of two. */
    struct dirent **grown = count & (count - 1) ? *entries : reallocarray(*entries, 2 * count + 1, sizeof *grown);
    if (!grown) return false;
    *entries = grown;
    return (grown[count] = malloc(entry->d_reclen)) && memcpy(grown[count], entry, entry->d_reclen);
}

int scandir(const char *path, struct dirent ***result, int (*wanted)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
    DIR *directory = opendir(path);
    if (!directory) return -1;
    struct dirent **entries = NULL, *entry;
    int count = 0, saved = errno;
    while (errno = 0, (entry = readdir(directory))) {
        if (wanted && !wanted(entry)) continue;
        if (!append_entry(&entries, count, entry)) break;
        count++;
    }
    int error = errno;
    closedir(directory);
    if (error) {
        free_entries(entries, count);
        return fail(error);
    }
    errno = saved;
    if (compare) qsort(entries, count, sizeof *entries, (int (*)(const void *, const void *))compare);
    *result = entries;
    return count;
}

struct walk {
    int (*visit)(const char *, const struct stat *, int, struct FTW *);
    int (*visit_simply)(const char *, const struct stat *, int);
    int flags;
    dev_t device;
    char path[PATH_MAX];
};

/* A directory that the walk is inside, so that a symbolic link cannot lead it round in a circle. */
struct ancestor {
    const struct stat *status;
    const struct ancestor *parent;
};

static int visit(struct walk *walk, const struct stat *status, int kind, struct FTW place) {
    if (walk->visit) return walk->visit(walk->path, status, kind, &place);
    return walk->visit_simply(walk->path, status, kind == FTW_SLN ? FTW_NS : kind);
}

static int classify(const struct walk *walk, struct stat *status) {
    if ((walk->flags & FTW_PHYS ? lstat : stat)(walk->path, status) < 0)
        return lstat(walk->path, status) == 0 ? FTW_SLN : FTW_NS;
    return S_ISDIR(status->st_mode) ? FTW_D : S_ISLNK(status->st_mode) ? FTW_SL : FTW_F;
}

static int is_child(const struct dirent *entry) { return strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."); }

/* Reads each directory whole before entering it, so the walk holds no descriptors open. */
static int walk_from(struct walk *walk, struct FTW place, const struct ancestor *parent) {
    struct stat status;
    int kind = classify(walk, &status);
    if (!parent && kind == FTW_NS) return -1;
    if (!parent) walk->device = status.st_dev;
    if (walk->flags & FTW_MOUNT && kind != FTW_NS && status.st_dev != walk->device) return 0;
    if (kind != FTW_D) return visit(walk, &status, kind, place);
    for (const struct ancestor *up = parent; up; up = up->parent)
        if (up->status->st_ino == status.st_ino && up->status->st_dev == status.st_dev) return 0;

    struct dirent **entries;
    int count = scandir(walk->path, &entries, is_child, NULL);
    if (count < 0) return errno == EACCES ? visit(walk, &status, FTW_DNR, place) : -1;
    int result = walk->flags & FTW_DEPTH ? 0 : visit(walk, &status, FTW_D, place);
    size_t length = strlen(walk->path), base = length + (walk->path[length - 1] != '/');
    for (int i = 0; i < count && !result; i++) {
        walk->path[base - 1] = '/';
        bool fits = strlcpy(walk->path + base, entries[i]->d_name, PATH_MAX - base) < PATH_MAX - base;
        result = fits ? walk_from(walk, (struct FTW){base, place.level + 1}, &(struct ancestor){&status, parent})
                      : fail(ENAMETOOLONG);
    }
    free_entries(entries, count);
    walk->path[length] = 0;
    return !result && walk->flags & FTW_DEPTH ? visit(walk, &status, FTW_DP, place) : result;
}

static int start_walk(struct walk *walk, const char *path) {
    size_t length = strlcpy(walk->path, path, PATH_MAX);
    if (length >= PATH_MAX) return fail(ENAMETOOLONG);
    while (length > 1 && path[length - 1] == '/') walk->path[--length] = 0;
    while (length && path[length - 1] != '/') length--;
    return walk_from(walk, (struct FTW){length, 0}, NULL);
}

int nftw(const char *path, int (*function)(const char *, const struct stat *, int, struct FTW *), int descriptors,
         int flags) {
    (void)descriptors;
    if (flags & ~(FTW_PHYS | FTW_MOUNT | FTW_DEPTH)) return fail(EINVAL);
    return start_walk(&(struct walk){.visit = function, .flags = flags}, path);
}

int ftw(const char *path, int (*function)(const char *, const struct stat *, int), int descriptors) {
    (void)descriptors;
    return start_walk(&(struct walk){.visit_simply = function}, path);
}
