/* BSD's fts, which walks trees of files an entry at a time. It never changes directory, as with FTS_NOCHDIR.
 *
 * An entry lives until the walk moves past it: to its next sibling, or up to its parent. */
#include "../internal.h"
#include <dirent.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static FTSENT *new_entry(FTSENT *parent, const char *name) {
    size_t name_length = strlen(name), prefix = parent ? parent->fts_pathlen : 0;
    if (prefix + name_length >= USHRT_MAX) return fail_null(ENAMETOOLONG);
    size_t status_offset = round_up(sizeof(FTSENT) + name_length, _Alignof(struct stat));
    FTSENT *entry = calloc(1, status_offset + sizeof(struct stat) + prefix + name_length + 2);
    if (!entry) return NULL;
    entry->fts_statp = (struct stat *)((char *)entry + status_offset);
    char *end = entry->fts_path = entry->fts_accpath = (char *)(entry->fts_statp + 1);
    if (prefix) end = stpcpy(end, parent->fts_path);
    if (prefix && end[-1] != '/') *end++ = '/';
    entry->fts_pathlen = stpcpy(end, name) - entry->fts_path;
    entry->fts_namelen = name_length;
    strcpy((char *)entry + offsetof(FTSENT, fts_name), name);
    entry->fts_parent = parent;
    entry->fts_level = parent ? parent->fts_level + 1 : FTS_ROOTPARENTLEVEL;
    entry->fts_instr = FTS_NOINSTR;
    return entry;
}

static void free_siblings(FTSENT *entry) {
    for (FTSENT *next; entry; entry = next) {
        next = entry->fts_link;
        free(entry);
    }
}

static bool is_dot(const char *name) { return strcmp(name, ".") == 0 || strcmp(name, "..") == 0; }

static int classify(FTSENT *entry, int (*get_status)(const char *, struct stat *)) {
    struct stat *status = entry->fts_statp;
    if (get_status(entry->fts_path, status) < 0) {
        int error = errno;
        if (lstat(entry->fts_path, status) == 0) return FTS_SLNONE;
        entry->fts_errno = error;
        *status = (struct stat){0};
        return FTS_NS;
    }
    if (!S_ISDIR(status->st_mode))
        return S_ISLNK(status->st_mode) ? FTS_SL : S_ISREG(status->st_mode) ? FTS_F : FTS_DEFAULT;
    entry->fts_dev = status->st_dev, entry->fts_ino = status->st_ino, entry->fts_nlink = status->st_nlink;
    if (entry->fts_level > FTS_ROOTLEVEL && is_dot(entry->fts_name)) return FTS_DOT;
    for (FTSENT *up = entry->fts_parent; up->fts_level >= FTS_ROOTLEVEL; up = up->fts_parent)
        if (up->fts_ino == entry->fts_ino && up->fts_dev == entry->fts_dev) return entry->fts_cycle = up, FTS_DC;
    return FTS_D;
}

static void examine(const FTS *walk, FTSENT *entry) {
    int following = entry->fts_level == FTS_ROOTLEVEL ? FTS_LOGICAL | FTS_COMFOLLOW : FTS_LOGICAL;
    entry->fts_info = classify(entry, walk->fts_options & following ? stat : lstat);
}

/* Without memory to sort in, the order stays. */
static FTSENT *sorted(const FTS *walk, FTSENT *first) {
    size_t count = 0;
    for (FTSENT *entry = first; entry; entry = entry->fts_link) count++;
    FTSENT **array = walk->fts_compar && count > 1 ? malloc(count * sizeof *array) : NULL;
    if (!array) return first;
    for (size_t i = 0; i < count; i++, first = first->fts_link) array[i] = first;
    qsort(array, count, sizeof *array, walk->fts_compar);
    while (count--) {
        array[count]->fts_link = first;
        first = array[count];
    }
    free(array);
    return first;
}

/* NULL, with errno 0, for an empty directory. */
static FTSENT *list_children(const FTS *walk, FTSENT *parent) {
    DIR *directory = opendir(parent->fts_path);
    if (!directory) return NULL;
    FTSENT *first = NULL, **link = &first;
    for (struct dirent *found; errno = 0, (found = readdir(directory));) {
        if (is_dot(found->d_name) && !(walk->fts_options & FTS_SEEDOT)) continue;
        if (!(*link = new_entry(parent, found->d_name))) break;
        bool may_be_directory =
            found->d_type == DT_DIR || found->d_type == DT_UNKNOWN || !(walk->fts_options & FTS_PHYSICAL);
        if (walk->fts_options & FTS_NOSTAT && !may_be_directory)
            (*link)->fts_info = FTS_NSOK;
        else
            examine(walk, *link);
        link = &(*link)->fts_link;
    }
    int error = errno;
    closedir(directory);
    if (error) free_siblings(first);
    first = error ? NULL : sorted(walk, first);
    errno = error;
    return first;
}

/* The walk starts at the parent of the roots, with those as its children. */
FTS *fts_open(char *const *paths, int options, int (*compare)(const FTSENT **, const FTSENT **)) {
    if (options & ~FTS_OPTIONMASK) return fail_null(EINVAL);
    FTS *walk = calloc(1, sizeof *walk);
    if (!walk || !(walk->fts_cur = new_entry(NULL, ""))) return free(walk), NULL;
    walk->fts_cur->fts_info = FTS_INIT;
    walk->fts_options = options;
    walk->fts_compar = (int (*)(const void *, const void *))compare;
    for (FTSENT **link = &walk->fts_child; *paths; paths++, link = &(*link)->fts_link) {
        if (!(*link = **paths ? new_entry(walk->fts_cur, *paths) : fail_null(ENOENT))) return fts_close(walk), NULL;
        examine(walk, *link);
    }
    walk->fts_child = sorted(walk, walk->fts_child);
    return walk;
}

static FTSENT *arrive(FTS *walk, FTSENT *entry) {
    if (entry->fts_instr == FTS_FOLLOW) entry->fts_info = classify(entry, stat), entry->fts_instr = FTS_NOINSTR;
    if (entry->fts_level == FTS_ROOTLEVEL) {
        walk->fts_dev = entry->fts_dev;
        /* A root has had its whole path for a name while it was sorted. */
        const char *slash = strrchr(entry->fts_path, '/');
        if (slash && (slash > entry->fts_path || slash[1]))
            entry->fts_namelen = strlcpy(entry->fts_name, slash + 1, entry->fts_namelen + 1);
    }
    return walk->fts_cur = entry;
}

static FTSENT *take_children(FTS *walk) {
    FTSENT *children = walk->fts_child;
    walk->fts_child = NULL;
    return children;
}

static FTSENT *leave(FTS *walk, FTSENT *entry) {
    FTSENT *parent = entry->fts_parent;
    do {
        FTSENT *next = entry->fts_link;
        free(entry);
        entry = next;
    } while (entry && entry->fts_instr == FTS_SKIP && entry->fts_level > FTS_ROOTLEVEL);
    if (entry) return arrive(walk, entry);
    walk->fts_cur = parent;
    parent->fts_info = FTS_DP;
    return parent->fts_level == FTS_ROOTPARENTLEVEL ? fail_null(0) : parent;
}

FTSENT *fts_read(FTS *walk) {
    FTSENT *entry = walk->fts_cur, *children = take_children(walk);
    if (entry->fts_level == FTS_ROOTPARENTLEVEL) return children ? arrive(walk, children) : fail_null(0);
    int instruction = entry->fts_instr;
    entry->fts_instr = FTS_NOINSTR;
    bool stays_out = instruction == FTS_SKIP || (walk->fts_options & FTS_XDEV && entry->fts_dev != walk->fts_dev);
    if (instruction == FTS_AGAIN) {
        examine(walk, entry);
    } else if (instruction == FTS_FOLLOW && (entry->fts_info == FTS_SL || entry->fts_info == FTS_SLNONE)) {
        entry->fts_info = classify(entry, stat);
    } else if (entry->fts_info != FTS_D) {
        return leave(walk, entry);
    } else if (stays_out) {
        entry->fts_info = FTS_DP;
    } else if (children || (children = list_children(walk, entry))) {
        return arrive(walk, children);
    } else {
        entry->fts_errno = errno;
        entry->fts_info = errno ? FTS_DNR : FTS_DP;
    }
    free_siblings(children);
    return entry;
}

FTSENT *fts_children(FTS *walk, int options) {
    if (options && options != FTS_NAMEONLY) return fail_null(EINVAL);
    errno = 0;
    if (walk->fts_cur->fts_info != FTS_D) return walk->fts_child;
    free_siblings(walk->fts_child);
    return walk->fts_child = list_children(walk, walk->fts_cur);
}

int fts_set(FTS *walk, FTSENT *entry, int instruction) {
    (void)walk;
    if (instruction < 0 || instruction > FTS_SKIP) return errno = EINVAL, 1;
    entry->fts_instr = instruction;
    return 0;
}

int fts_close(FTS *walk) {
    free_siblings(walk->fts_child);
    for (FTSENT *entry = walk->fts_cur, *parent; entry; entry = parent) {
        parent = entry->fts_parent;
        free_siblings(entry);
    }
    free(walk);
    return 0;
}

ALIAS(fts64_open, fts_open);
ALIAS(fts64_read, fts_read);
ALIAS(fts64_children, fts_children);
ALIAS(fts64_set, fts_set);
ALIAS(fts64_close, fts_close);
