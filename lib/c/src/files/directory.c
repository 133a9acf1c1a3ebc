/* Reading directories. */
#include "../internal.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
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

static DIR *open_at(int base, const char *path) {
    int descriptor = openat(base, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = descriptor < 0 ? NULL : wrap(descriptor);
    if (!directory && descriptor >= 0) close(descriptor);
    return directory;
}

DIR *opendir(const char *path) { return open_at(AT_FDCWD, path); }
ssize_t getdents64(int descriptor, void *to, size_t size) {
    return SYSCALL(getdents64, descriptor, to, MIN(size, INT_MAX));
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

int scandirat(int base, const char *path, struct dirent ***result, int (*wanted)(const struct dirent *),
              int (*compare)(const struct dirent **, const struct dirent **)) {
    DIR *directory = open_at(base, path);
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

int scandir(const char *path, struct dirent ***result, int (*wanted)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
    return scandirat(AT_FDCWD, path, result, wanted, compare);
}

#undef readdir64
#undef readdir64_r
#undef scandir64
#undef scandirat64
#undef alphasort64
#undef versionsort64
ALIAS(readdir64, readdir);
ALIAS(readdir64_r, readdir_r);
ALIAS(scandir64, scandir);
ALIAS(scandirat64, scandirat);
ALIAS(alphasort64, alphasort);
ALIAS(versionsort64, versionsort);
