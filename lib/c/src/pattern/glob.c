/* The paths that match a shell pattern. */
#include "../internal.h"
#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct search {
    glob_t *found;
    int flags;
    int (*on_error)(const char *, int);
    /* The program's own, or the library's. */
    glob_t functions;
    /* How many directories are being listed. */
    int depth;
    char path[PATH_MAX + 1];
};

static int add_path(glob_t *found, const char *path) {
    char **grown = reallocarray(found->gl_pathv, found->gl_offs + found->gl_pathc + 2, sizeof *grown);
    if (!grown) return GLOB_NOSPACE;
    found->gl_pathv = grown;
    char **last = grown + found->gl_offs + found->gl_pathc;
    if (!(last[0] = strdup(path))) return GLOB_NOSPACE;
    last[1] = NULL;
    found->gl_pathc++;
    return 0;
}

static int add_if_there(struct search *search, size_t length) {
    struct stat status;
    if (search->functions.gl_stat(search->path, &status) < 0 && search->functions.gl_lstat(search->path, &status) < 0)
        return 0;
    if (search->flags & GLOB_ONLYDIR && !S_ISDIR(status.st_mode)) return 0;
    if (search->flags & GLOB_MARK && S_ISDIR(status.st_mode) && search->path[length - 1] != '/')
        strcpy(search->path + length, "/");
    return add_path(search->found, search->path);
}

static int expand(struct search *search, size_t length, char *pattern);

/* Goes on from each entry of the directory so far whose name matches the first part of the pattern. */
static int expand_directory(struct search *search, size_t length, char *pattern) {
    const char *path = length ? search->path : ".";
    void *directory = search->functions.gl_opendir(path);
    if (!directory) {
        /* A name that follows a wildcard need not be in each directory that the wildcard matches. */
        if (errno == ENOTDIR || (errno == ENOENT && search->depth)) return 0;
        return (search->on_error && search->on_error(path, errno)) || search->flags & GLOB_ERR ? GLOB_ABORTED : 0;
    }
    char *rest = strchrnul(pattern, '/'), separator = *rest;
    int flags = (search->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0) |
                (search->flags & GLOB_PERIOD && !separator ? 0 : FNM_PERIOD),
        error = 0;
    search->depth++;
    for (struct dirent *entry; !error && (entry = search->functions.gl_readdir(directory));) {
        *rest = 0;
        bool matches = fnmatch(pattern, entry->d_name, flags) == 0;
        *rest = separator;
        size_t end = length + strlcpy(search->path + length, entry->d_name, PATH_MAX - length);
        if (matches && end < PATH_MAX) error = expand(search, end, rest);
    }
    search->depth--;
    search->functions.gl_closedir(directory);
    return error;
}

/* Adds the pattern to the `length` bytes of path, as far as it has no wildcards. */
static int expand(struct search *search, size_t length, char *pattern) {
    char *part = pattern;
    size_t part_start = length;
    for (; *pattern && length < PATH_MAX - 1; pattern++) {
        if (strchr("*?[", *pattern)) {
            search->path[part_start] = 0;
            return expand_directory(search, part_start, part);
        }
        if (*pattern == '\\' && pattern[1] && !(search->flags & GLOB_NOESCAPE)) pattern++;
        search->path[length++] = *pattern;
        if (*pattern == '/') part = pattern + 1, part_start = length;
    }
    search->path[length] = 0;
    return *pattern ? 0 : add_if_there(search, length);
}

/* Puts the home directory for a leading ~ or ~user into the path, and gives its length. */
static size_t expand_tilde(struct search *search, char **pattern) {
    char *rest = strchrnul(*pattern, '/'), separator = *rest;
    *rest = 0;
    struct passwd *user = (*pattern)[1] ? getpwnam(*pattern + 1) : NULL;
    const char *home = user ? user->pw_dir : (*pattern)[1] ? NULL : getenv("HOME");
    *rest = separator;
    if (!home || strlen(home) >= PATH_MAX) return 0;
    *pattern = rest;
    return strlcpy(search->path, home, PATH_MAX);
}

static int compare_paths(const void *a, const void *b) { return strcoll(*(char *const *)a, *(char *const *)b); }

/* The , or } that ends an alternative, or the end of the pattern. */
static char *end_of_alternative(char *p) {
    for (int depth = 0; *p && (depth || (*p != ',' && *p != '}')); p++) {
        depth += (*p == '{') - (*p == '}');
        if (*p == '\\' && p[1]) p++;
    }
    return p;
}

/* The first of `wanted` that no backslash protects, or NULL. */
static char *find_unescaped(const char *p, const char *wanted, int flags) {
    for (; *p; p++) {
        if (strchr(wanted, *p)) return (char *)p;
        if (*p == '\\' && p[1] && !(flags & GLOB_NOESCAPE)) p++;
    }
    return NULL;
}

int glob_pattern_p(const char *pattern, int has_escapes) {
    int flags = has_escapes ? 0 : GLOB_NOESCAPE;
    const char *bracket = find_unescaped(pattern, "[", flags);
    return find_unescaped(pattern, "*?", flags) || (bracket && strchr(bracket, ']'));
}

static int expand_pattern(struct search *search, char *pattern) {
    char *open = search->flags & GLOB_BRACE ? find_unescaped(pattern, "{", search->flags) : NULL, *close = open;
    while (close && *close && *close != '}') close = end_of_alternative(close + 1);
    if (close && *close) {
        char *choice = strdup(pattern);
        int error = choice ? 0 : GLOB_NOSPACE;
        for (char *start = open + 1, *end; !error && start <= close; start = end + 1) {
            end = end_of_alternative(start);
            strcpy(mempcpy(mempcpy(choice, pattern, open - pattern), start, end - start), close + 1);
            error = expand_pattern(search, choice);
        }
        free(choice);
        return error;
    }
    glob_t *found = search->found;
    size_t before = found->gl_pathc, length = search->flags & (GLOB_TILDE | GLOB_TILDE_CHECK) && *pattern == '~'
                                                  ? expand_tilde(search, &pattern)
                                                  : 0;
    bool is_unknown_user = search->flags & GLOB_TILDE_CHECK && !length && *pattern == '~';
    int error = is_unknown_user ? GLOB_NOMATCH : expand(search, length, pattern);
    if (!(search->flags & GLOB_NOSORT))
        qsort(found->gl_pathv + found->gl_offs + before, found->gl_pathc - before, sizeof(char *), compare_paths);
    return error;
}

static void *open_directory(const char *path) { return opendir(path); }
static struct dirent *read_directory(void *directory) { return readdir(directory); }
static void close_directory(void *directory) { closedir(directory); }
static const glob_t own_functions = {.gl_closedir = close_directory, read_directory, open_directory, lstat, stat};

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
    if (!(flags & GLOB_APPEND)) {
        size_t reserved = flags & GLOB_DOOFFS ? found->gl_offs : 0;
        found->gl_pathc = 0;
        found->gl_pathv = reserved ? calloc(reserved + 1, sizeof(char *)) : NULL;
        found->gl_offs = reserved;
        if (reserved && !found->gl_pathv) return GLOB_NOSPACE;
    }
    size_t before = found->gl_pathc;
    struct search search = {.found = found, .flags = flags, .on_error = on_error};
    search.functions = flags & GLOB_ALTDIRFUNC ? *found : own_functions;
    bool has_wildcards = glob_pattern_p(pattern, !(flags & GLOB_NOESCAPE));
    found->gl_flags = has_wildcards ? flags | GLOB_MAGCHAR : flags;
    char *copy = strdup(pattern);
    int error = copy ? expand_pattern(&search, copy) : GLOB_NOSPACE;
    free(copy);
    if (error || found->gl_pathc > before) return error;
    return flags & GLOB_NOCHECK || (flags & GLOB_NOMAGIC && !has_wildcards) ? add_path(found, pattern) : GLOB_NOMATCH;
}

void globfree(glob_t *found) {
    for (size_t i = 0; i < found->gl_pathc; i++) free(found->gl_pathv[found->gl_offs + i]);
    free(found->gl_pathv);
    found->gl_pathv = NULL;
    found->gl_pathc = 0;
}

#undef glob64
#undef globfree64
ALIAS(glob64, glob);
ALIAS(globfree64, globfree);
